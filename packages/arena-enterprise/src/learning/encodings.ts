import { type Encoding, flatEncoding } from "@redoubt/sim-core";
import { hostCellsEncoder } from "./host-cells.ts";
import { perHostEncoder } from "./per-host.ts";
import { perHostV2Encoder } from "./per-host-v2.ts";

const BY_HOST = {
  all: {
    wrappers: ["alert-detail"],
    hidden: [32, 32],
    discount: 0.995,
    rewardScale: 0.7,
    evaluationEpisodes: 1000,
  },
  ppo: { learningRate: 0.01, evaluateEvery: 200 },
};

/** What the true state is worth shows at once, so a central critic need not wait long for rewards. */
const CENTRAL = { ...BY_HOST.ppo, critic: "central", episodesPerUpdate: 32, gaeLambda: 0.85 };

export const blueEncodings: Encoding[] = [
  {
    name: "per-host-v2",
    createEncoder: perHostV2Encoder,
    isPortable: true,
    defaults: { ...BY_HOST, ppo: CENTRAL },
  },
  { name: "per-host", createEncoder: perHostEncoder, isPortable: true, defaults: BY_HOST },
  {
    name: "host-cells",
    createEncoder: hostCellsEncoder,
    isPortable: true,
    defaults: {
      all: { ...BY_HOST.all, wrappers: ["aligned-padding", "file-info"], rewardScale: 0.2 },
      ppo: { ...CENTRAL, episodesPerUpdate: 16, minibatches: 8, gaeLambda: 0.8 },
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
