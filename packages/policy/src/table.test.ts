import { DecisionRows, MASKED } from "@redoubt/sim-core";
import * as fc from "fast-check";
import { Greedy } from "./greedy.ts";
import { decodePolicy, encodePolicy } from "./policy-file.ts";
import { emptyTable, TableModel } from "./table.ts";

test("a table keeps each state apart, ignores the features past it, and survives its file", async () => {
  const states = fc.uniqueArray(fc.tuple(fc.nat(3), fc.nat(3), fc.nat(3)), {
    selector: String,
    maxLength: 40,
  });
  await fc.assert(
    fc.property(states, (all) => {
      const model = new TableModel(emptyTable([3, 2]), 4);
      for (const [index, state] of all.entries())
        model.add(Float32Array.of(...state, 0)).set([index, -index - 1]);
      const stored = decodePolicy(
        encodePolicy({ network: "per-node", exploration: 0.25, ...model.toTable() }),
        "file",
      );
      const outputs = new TableModel(stored, 4).predict(
        Float32Array.from([...all, [9, 9, 9]].flatMap((state) => [...state, 0.5])),
      );
      const expected = [...all.flatMap((_, index) => [index, -index - 1, 0]), 0, 0, 0];
      expect([stored.exploration, ...outputs.subarray(0, expected.length)]).toEqual([
        0.25,
        ...expected,
      ]);
    }),
  );
});

test("a greedy answer shares its draws among the best, and explores among all that are allowed", () => {
  const decisions = new DecisionRows(1, 5);
  decisions.add(1);
  decisions.actions.set([10, MASKED, 12, 13, 14]);
  const greedy = new Greedy(0.2);
  greedy.read(decisions, 0, Float32Array.of(3, 9, 1, 3, -2, 0));
  const counts = {};
  for (let draw = 0.005; draw < 1; draw += 0.01) {
    const action = greedy.actions[greedy.pick(draw)];
    counts[action] = (counts[action] ?? 0) + 1;
  }
  expect(counts).toEqual({ 10: 45, 12: 5, 13: 45, 14: 5 });
});
