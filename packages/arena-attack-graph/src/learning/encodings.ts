import type { Encoding } from "@redoubt/sim-core";
import { perMachineEncoder } from "./per-machine.ts";
import { perNodeEncoder } from "./per-node.ts";
import { perNodeV2Encoder } from "./per-node-v2.ts";
import { perRequestEncoder } from "./per-request.ts";

const SHARED = { discount: 0.015, rewardScale: 0.05, evaluationEpisodes: 20 };

export const attackerEncodings: Encoding[] = [
  {
    name: "per-node-v2",
    createEncoder: perNodeV2Encoder,
    suits: ({ data }) => data.variant !== "web",
    defaultFor: ["dqn"],
    defaults: {
      // The game's own reward is 0 for a node of no value, and pays for every trap.
      all: { ...SHARED, keepBy: "stepsToGoal", reward: "progress", rewardScale: 1 },
      ppo: {
        episodesPerUpdate: 16,
        discount: 0.9,
        gaeLambda: 0.5,
        learningRate: 0.01,
        evaluateEvery: 10,
      },
      dqn: { evaluateEvery: 10 },
    },
  },
  {
    name: "per-node",
    createEncoder: perNodeEncoder,
    suits: ({ data }) => data.variant !== "web",
    defaultFor: ["tabular-q"],
    defaults: {
      // The highest score there goes to an attacker that dawdles over every bonus.
      all: { ...SHARED, keepBy: "stepsToGoal" },
      ppo: { episodesPerUpdate: 16, discount: 0.5, rewardScale: 0.01 },
      // A table cannot count its failures, so only chance leads it out of a rut.
      "tabular-q": { scoredExploration: 0.01 },
    },
  },
  {
    name: "per-request",
    createEncoder: perRequestEncoder,
    defaults: { all: { ...SHARED, scenario: ["web"], hidden: [64] }, ppo: { discount: 0.5 } },
  },
];

export const defenderEncodings: Encoding[] = [
  {
    name: "per-machine",
    createEncoder: perMachineEncoder,
    isPortable: true,
    defaults: {
      all: { hidden: [32, 32], discount: 0.99, rewardScale: 0.02, evaluationEpisodes: 500 },
      ppo: {
        episodesPerUpdate: 128,
        minibatches: 4,
        gaeLambda: 0.9,
        learningRate: 0.01,
        evaluateEvery: 50,
      },
    },
  },
];
