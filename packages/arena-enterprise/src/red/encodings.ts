import type { Encoding } from "@redoubt/sim-core";
import { perTargetEncoder } from "./per-target.ts";

export const redEncodings: Encoding[] = [
  {
    name: "per-target",
    createEncoder: perTargetEncoder,
    isPortable: true,
    // A ruined host pays for as long as blue leaves it, which a short horizon misses.
    defaults: {
      all: { hidden: [32, 32], discount: 0.998, rewardScale: 0.03, evaluationEpisodes: 200 },
      ppo: {
        episodesPerUpdate: 32,
        minibatches: 8,
        learningRate: 0.01,
        gaeLambda: 0.99,
        entropyBonus: 0.003,
        evaluateEvery: 100,
      },
    },
  },
];
