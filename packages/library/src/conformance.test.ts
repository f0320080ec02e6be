import { createHash } from "node:crypto";
import { loadArena } from "@redoubt/arenas";
import { shippedNames } from "@redoubt/sim-core";
import { testConformance, traceOf } from "@redoubt/sim-core/testing/conformance";
import mutator from "../../../submissions/mutator/agent.ts";
import randomAttacker from "../../../submissions/random-attacker/agent.ts";
import { appendObservation, createBatch, play } from "./index.ts";

const echo = appendObservation({
  name: "echo",
  high: 2,
  isSavable: true,
  length: () => 1,
  create: () => (observation, into) => into.set([observation[0] % 3]),
});

describe.each([
  ["cage4", "finite-state", []],
  ["aggressive-red", "discovery", ["padding", "file-info"]],
  ["more-phishing", "random", ["aligned-padding", "alert-detail", "file-info"]],
  ["cage4", "sleep", [{ name: "reports", arrange: (view) => ({ ...view, hasReports: true }) }]],
  ["stealthy-red", "finite-state", ["file-info", echo]],
])("%s against %s, wrapped (case %#)", (scenario, red, wrappers) => {
  testConformance((size) => createBatch({ scenario, red, wrappers, size }));
});

describe.each([
  ["toy-ctf", "scan-and-reimage", []],
  ["tiny", "random-events", [echo]],
  ["web+HT1+HT4", "none", []],
  ["FuzzSimpleBits-v0", "none", []],
  ["FuzzLodePNG-v0", "none", ["sparse"]],
])("%s against %s, wrapped (case %#)", (name, red, wrappers) => {
  const scenario = { extends: name, maxSteps: name.startsWith("Fuzz") ? 12 : 300 };
  testConformance((size) => createBatch({ scenario, red, wrappers, size }));
});

/** Never edit a line here. If the trace changes, raise the arena's rules version and add a line. */
const GOLDEN_TRACES = {
  "attack-graph 1": "8dc246defe0a678a8fcc862f5fe7eb0617193a1c3550c5405b6833ad2e7097cf",
  "coverage 1": "953e227fe84b7ba8765e32d87f8f40c182b3023c7869e76a33817c4825732d4f",
  "enterprise 1": "d1ca785b381a7a1aa3832897bf46ab0552a85a193c915330e91afa3b2139aa60",
};

const goldenTraceOf = async (name) =>
  GOLDEN_TRACES[`${name} ${(await loadArena(name)).rulesVersion}`];

/** A new figure changes no episode, so the trace has only those that it was recorded with. */
function withoutFigures(batch, names) {
  const all = batch.spec.figures;
  const figures = all.filter((name) => !names.includes(name));
  const row = new Float64Array(all.length);
  function readFigures(slot, into) {
    batch.readFigures(slot, row);
    into.set(figures.map((name) => row[all.indexOf(name)]));
  }
  return { ...batch, spec: { ...batch.spec, figures }, readFigures };
}
const UNTRACED = [
  "compromises",
  "cleanHostTicks",
  "defendedHostTicks",
  "restores",
  "neededRestores",
];

test("enterprise episodes are those of the arena's rules version", async () => {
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
      hash.update(traceOf(withoutFigures(batch, UNTRACED), 0, "golden", 7).join());
    }
  }
  expect(hash.digest("hex")).toBe(await goldenTraceOf("enterprise"));
});

test("so are the attack graph's, with the sampler that bundles import", async () => {
  const hash = createHash("sha256");
  const scenarios = [
    "chain-10",
    "toy-ctf",
    "tiny",
    "ad-tiny",
    "web+HT1+HT2+HT3+HT4",
    "random-traffic-2",
    "active-directory-3",
  ];
  for (const name of scenarios) {
    for (const red of ["none", "scan-and-reimage", "random-events"]) {
      const scenario = { extends: name, maxSteps: 500 };
      hash.update(
        JSON.stringify(await play(randomAttacker, { scenario, red, episodes: 2, seed: "golden" })),
      );
      hash.update(
        traceOf(
          await createBatch({ scenario: { extends: name, maxSteps: 50 }, red, size: 1 }),
          0,
          "golden",
          7,
        ).join(),
      );
    }
  }
  expect(hash.digest("hex")).toBe(await goldenTraceOf("attack-graph"));
});

// Another release of AssemblyScript, Binaryen or LodePNG can change these too.
test("so are the coverage gym's", async () => {
  const hash = createHash("sha256");
  for (const name of shippedNames("scenarios").filter((name) => /^Fuzz(?!LibPNG)/.test(name))) {
    const scenario = { extends: name, maxSteps: 600 };
    hash.update(
      JSON.stringify(
        await play(mutator, { scenario, wrappers: ["sparse"], episodes: 1, seed: "golden" }),
      ),
    );
    hash.update(
      traceOf(
        await createBatch({ scenario: { extends: name, maxSteps: 3 }, size: 1 }),
        0,
        "golden",
        7,
      ).join(),
    );
  }
  expect(hash.digest("hex")).toBe(await goldenTraceOf("coverage"));
});
