import type { Arena } from "@redoubt/sim-core";
import { createBatch } from "./batch.ts";
import { createTwoSidedBatch } from "./defender/batch.ts";
import { attackerEncodings, defenderEncodings } from "./learning/encodings.ts";
import { playByHand } from "./playthrough.ts";
import type { Recording } from "./replay/recording.ts";
import { narrate } from "./replay/story.ts";
import { type Defender, defendersOf } from "./rules/defenders.ts";
import { Engine } from "./rules/engine.ts";
import { loadScenario } from "./scenario/load.ts";
import type { Defence } from "./scenario/network.ts";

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
      baselines: ["random-attacker", "credential-lookup"],
      starter: {
        technique: "Explore by fixed rules",
        wrappers: [],
        typescript: "submissions/credential-lookup",
        python: "packages/python-client/examples/attacker.py",
      },
    },
    {
      name: "defender",
      metrics: [
        { figure: "defenderScore", title: "Score", better: "higher" },
        { figure: "stepsHeld", title: "Steps held", better: "higher" },
        { figure: "uptime", title: "Availability, %", better: "higher" },
      ],
      scriptKind: "defender",
      defaultScenario: "intrusion",
      defaultOpponent: "deep-q",
      encodings: defenderEncodings,
      baselines: ["triage"],
      starter: {
        technique: "Scan on an alert, then re-image",
        wrappers: [],
        typescript: "submissions/triage",
        python: "packages/python-client/examples/defender.py",
      },
    },
  ],
  defaultScenario: "chain-10",
  lastTickOf: (recording) => (recording as Recording).frames.length - 1,
  narrate: (recording, agent) => narrate(recording as Recording, agent),
  compile(document) {
    const { scenario, network, warnings } = loadScenario(document);
    const maxSteps = scenario.maxSteps ?? DEFAULT_MAX_STEPS;
    return {
      scripts: { defender: defendersOf(network, document.source, scenario.defender) },
      warnings,
      closedSides: network.defence
        ? undefined
        : {
            defender:
              'it has no "defence", and so nothing for a defender to win; add that key, or play intrusion',
          },
      createBatch: (size, { defender }) =>
        defender
          ? createBatch(network, maxSteps, size, () => new Engine(network, defender, maxSteps))
          : createTwoSidedBatch(network, network.defence as Defence, maxSteps, size),
      playByHand: ({ defender }, seed) =>
        playByHand(new Engine(network, defender, scenario.maxSteps ?? Infinity), seed),
    };
  },
};
