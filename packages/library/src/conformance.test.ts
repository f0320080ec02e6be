import { createHash } from "node:crypto";
import { enterprise } from "@redoubt/arena-enterprise";
import { testConformance, traceOf } from "@redoubt/sim-core/testing/conformance";
import { appendObservation, createBatch } from "./index.ts";

const echo = appendObservation({
  name: "echo",
  high: 2,
  length: () => 1,
  create: () => (observation, into) => into.set([observation[0]]),
});

describe.each([
  ["cage4", "finite-state", []],
  ["aggressive-red", "discovery", ["padding", "file-info"]],
  ["more-phishing", "random", ["aligned-padding", "alert-detail", "file-info"]],
  ["stealthy-red", "finite-state", ["file-info", echo]],
])("%s against %s, wrapped (case %#)", (scenario, red, wrappers) => {
  testConformance((size) => createBatch({ scenario, red, wrappers, size }));
});

/** Never edit a line here. If the trace changes, raise the arena's rules version and add a line. */
const GOLDEN_TRACES = {
  1: "d1ca785b381a7a1aa3832897bf46ab0552a85a193c915330e91afa3b2139aa60",
};

test("episodes are those of the arena's rules version", async () => {
  const hash = createHash("sha256");
  for (const scenario of [
    "aggressive-red",
    "cage4",
    "constant-size",
    "more-phishing",
    "stealthy-red",
  ]) {
    for (const red of ["finite-state", "discovery", "random"]) {
      const batch = await createBatch({
        scenario,
        red,
        wrappers: ["file-info", "alert-detail"],
        size: 1,
      });
      hash.update(traceOf(batch, 0, "golden", 7).join());
    }
  }
  expect(hash.digest("hex")).toBe(GOLDEN_TRACES[enterprise.rulesVersion]);
});
