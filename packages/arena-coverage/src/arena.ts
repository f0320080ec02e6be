import { type Arena, soloBatch } from "@redoubt/sim-core";
import { Episode, FIGURE_NAMES } from "./episode.ts";
import { gather, harvest } from "./harvest.ts";
import { perEntryEncoding } from "./learning/per-entry.ts";
import { playByHand } from "./playthrough.ts";
import { narrate, type Recording } from "./recording.ts";
import { loadScenario } from "./scenario.ts";
import { CELLS } from "./target/recorder-memory.ts";
import { coverageWrappers, describeAgent, MATRIX, type View } from "./views.ts";

export const coverage: Arena<View> = {
  name: "coverage",
  rulesVersion: 1,
  sides: [
    {
      name: "fuzzer",
      metrics: [
        { figure: "transitions", title: "Distinct transitions", better: "higher" },
        { figure: "paths", title: "Paths", better: "higher" },
      ],
      encodings: [perEntryEncoding],
      baselines: ["random-inputs", "mutator"],
      starter: {
        technique: "Coverage-guided mutation",
        wrappers: ["sparse"],
        typescript: "submissions/mutator",
        python: "packages/python-client/examples/fuzzer.py",
      },
    },
  ],
  defaultScenario: "FuzzSimpleBits-v0",
  wrappers: coverageWrappers,
  chunkEpisodes: 25,
  lastTickOf: (recording) => (recording as Recording).runs,
  narrate: (recording) => narrate(recording as Recording),
  async compile(document) {
    const { maxSteps, warnings, openHarness } = await loadScenario(document);
    return {
      scripts: {},
      warnings,
      createBatch(size, _, arrange) {
        const view = arrange(MATRIX);
        // Runs leave nothing behind, so all the slots share one target.
        const harness = openHarness();
        const counts = { offset: 0, length: CELLS, high: 255 * maxSteps };
        const batch = soloBatch(
          {
            sides: [{ name: "fuzzer", agents: 1, score: "score" }],
            agents: [describeAgent(harness, view)],
            maxSteps,
            figures: FIGURE_NAMES,
            breakdowns: {},
            state: { type: "float32", shape: [256, 256], fields: { counts } },
          },
          size,
          (log, slot) => new Episode(harness, view.create(log, slot), maxSteps),
        );
        return { ...batch, gather: () => gather(harness) };
      },
      harvest: () => harvest(openHarness()),
      playByHand: () => playByHand(openHarness()),
    };
  },
};
