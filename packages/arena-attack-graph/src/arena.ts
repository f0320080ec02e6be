import type { Arena } from "@redoubt/sim-core";
import { createBatch } from "./batch.ts";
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
  metric: { figure: "score", title: "Score", better: "higher" },
  otherMetrics: [{ figure: "stepsToGoal", title: "Steps to goal", better: "lower" }],
  narrate: (recording, agent) => narrate(recording as Recording, agent === undefined),
  load(document) {
    const { scenario, network, warnings } = loadScenario(document);
    const opponents = defendersOf(network, document.source, scenario.defender);
    return {
      opponents,
      opponentKind: "defender",
      defaultOpponent: opponents[0].name,
      warnings,
      createBatch: (size, defender) =>
        createBatch(network, defender, scenario.maxSteps ?? DEFAULT_MAX_STEPS, size),
      playByHand: (defender, seed) =>
        playByHand(new Engine(network, defender, scenario.maxSteps ?? Infinity), seed),
    };
  },
};
