import type { Arena } from "@redoubt/sim-core";
import { createBatch } from "./batch.ts";
import { attackerEncodings } from "./learning/encodings.ts";
import { playByHand } from "./playthrough.ts";
import type { Recording } from "./replay/recording.ts";
import { narrate } from "./replay/story.ts";
import { type Defender, defendersOf } from "./rules/defenders.ts";
import { Engine } from "./rules/engine.ts";
import { loadScenario } from "./scenario/load.ts";

const DEFAULT_MAX_STEPS = 2000;

export const attackGraph: Arena<unknown, Defender> = {
  name: "attack-graph",
  rulesVersion: 1,
  sides: [
    {
      name: "attacker",
      metrics: [
        { figure: "score", title: "Score", better: "higher" },
        { figure: "stepsToGoal", title: "Steps to goal", better: "lower", reachedIf: "won" },
      ],
      encodings: attackerEncodings,
      starter: {
        technique: "Explore by fixed rules",
        wrappers: [],
        typescript: "submissions/credential-lookup",
        python: "packages/python-client/examples/attacker.py",
      },
    },
    { name: "defender", metrics: [], scriptKind: "defender" },
  ],
  defaultScenario: "chain-10",
  narrate: (recording, agent) => narrate(recording as Recording, agent === undefined),
  lastTickOf: (recording) => (recording as Recording).frames.length - 1,
  compile(document) {
    const { scenario, network, warnings } = loadScenario(document);
    return {
      scripts: { defender: defendersOf(network, document.source, scenario.defender) },
      warnings,
      createBatch: (size, { defender }) =>
        createBatch(network, defender, scenario.maxSteps ?? DEFAULT_MAX_STEPS, size),
      playByHand: ({ defender }, seed) =>
        playByHand(new Engine(network, defender, scenario.maxSteps ?? Infinity), seed),
    };
  },
};
