import * as fc from "fast-check";
import { decodePolicy, encodePolicy } from "../file/policy-file.ts";
import { rowsWith } from "../testing/rows.ts";
import { QTableModel } from "./q-table.ts";

test("a table keeps each state apart, ignores the features past it, and survives its file", async () => {
  const states = fc.uniqueArray(fc.tuple(fc.nat(3), fc.nat(3), fc.nat(3)), {
    selector: String,
    maxLength: 40,
  });
  await fc.assert(
    fc.property(states, (all) => {
      const model = new QTableModel({ shape: [3, 2], states: [], values: [] });
      for (const [index, state] of all.entries())
        model.add(Float32Array.of(...state, 0)).set([index, -index - 1]);
      const stored = decodePolicy(
        encodePolicy({ network: "per-node", exploration: 0.25, ...model.toWeights() }),
        "file",
      );
      const outputs = new QTableModel(stored).forward(
        rowsWith(
          [...all, [9, 9, 9]].flatMap((state) => [...state, 0.5]),
          4,
          2,
        ),
      );
      const expected = [...all.flatMap((_, index) => [index, -index - 1, 0]), 0, 0, 0];
      expect([stored.exploration, ...outputs.subarray(0, expected.length)]).toEqual([
        0.25,
        ...expected,
      ]);
    }),
  );
});
