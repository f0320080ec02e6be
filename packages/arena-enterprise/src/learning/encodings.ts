import { type Encoding, flatEncoding } from "@redoubt/sim-core";
import { perHostEncoder } from "./per-host.ts";

export const blueEncodings: Encoding[] = [
  {
    name: "per-host",
    createEncoder: perHostEncoder,
    isPortable: true,
    defaults: {
      all: {
        wrappers: ["alert-detail"],
        hidden: [32, 32],
        discount: 0.995,
        rewardScale: 0.7,
        evaluationEpisodes: 1000,
      },
      ppo: { learningRate: 0.01, evaluateEvery: 200 },
    },
  },
  {
    ...flatEncoding,
    isPortable: true,
    // It cannot see or remember who holds what, so its values foresee little: a shorter horizon suits it.
    defaults: {
      all: {
        wrappers: ["aligned-padding", "file-info"],
        hidden: [256, 256],
        rewardScale: 0.05,
        evaluationEpisodes: 400,
      },
      ppo: {
        episodesPerUpdate: 32,
        minibatches: 8,
        learningRate: 0.001,
        gaeLambda: 1,
        entropyBonus: 0.002,
        evaluateEvery: 200,
      },
    },
  },
];
