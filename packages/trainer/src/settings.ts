import { MAX_HIDDEN_LAYERS, MAX_HIDDEN_UNITS, NETWORKS, type Network } from "@redoubt/policy";
import { odds, oneOf, seedSchema, seedText, strictObject, wholeNumber } from "@redoubt/sim-core";
import type { Static } from "typebox";
import * as Type from "typebox";

export const ALGORITHM_NAMES = ["ppo", "dqn", "tabular-q"] as const;
export type AlgorithmName = (typeof ALGORITHM_NAMES)[number];

const names = (minItems: number) =>
  Type.Array(Type.String(), { minItems, maxItems: 50, uniqueItems: true });
export const positive = (maximum: number) => Type.Number({ exclusiveMinimum: 0, maximum });
const weight = () => Type.Number({ minimum: 0, maximum: 1000 });

const COMMON = {
  algorithm: oneOf(ALGORITHM_NAMES),
  network: oneOf(NETWORKS),
  wrappers: names(0),
  scenario: names(1),
  red: names(0),
  seed: seedSchema(),
  episodesPerUpdate: wholeNumber(1, 4096),
  learningRate: Type.Number({ exclusiveMinimum: 0 }),
  discount: odds(),
  reward: oneOf(["own", "team"]),
  rewardScale: Type.Number({ exclusiveMinimum: 0 }),
  evaluateEvery: wholeNumber(1, 1e6),
  evaluationEpisodes: wholeNumber(1, 1e5),
  keepBy: Type.String(),
  maxSteps: Type.Optional(wholeNumber(1, 1e6)),
};
const NEURAL = {
  hidden: Type.Array(wholeNumber(1, MAX_HIDDEN_UNITS), { maxItems: MAX_HIDDEN_LAYERS }),
  maxGradientNorm: positive(1e9),
};
const PPO = {
  epochs: wholeNumber(1, 100),
  minibatches: wholeNumber(1, 4096),
  schedule: oneOf(["linear", "cosine", "constant"]),
  gaeLambda: odds(),
  clip: positive(10),
  entropyBonus: weight(),
  valueWeight: weight(),
};
const Q = {
  explorationStart: odds(),
  explorationEnd: odds(),
  explorationDecay: positive(1e12),
  scoredExploration: odds(),
  rewardClipping: Type.Boolean(),
};
const DEEP_Q = {
  replaySize: wholeNumber(1, 1e7),
  batchSize: wholeNumber(1, 8192),
  learnEvery: wholeNumber(1, 1e6),
  targetEvery: wholeNumber(1, 1e6),
};

export const SETTINGS = { ...COMMON, ...NEURAL, ...PPO, ...Q, ...DEEP_Q };
const settingsSchema = strictObject(SETTINGS);

/** A recipe has only those that its algorithm reads. */
export type Settings = Static<typeof settingsSchema>;

export const KEYS_OF: Record<AlgorithmName, string[]> = {
  ppo: Object.keys({ ...COMMON, ...NEURAL, ...PPO }),
  dqn: Object.keys({ ...COMMON, ...NEURAL, ...Q, ...DEEP_Q }),
  "tabular-q": Object.keys({ ...COMMON, ...Q }),
};

/** Never a seed that anyone would type, so no evaluation meets these episodes. */
export const trainingSeed = ({ seed }: Settings) => `training\n${seedText(seed)}`;

const FOR_ALL = { seed: 0, red: [], reward: "own", maxGradientNorm: 0.5 } as const;

const BY_NETWORK: Record<Network, Partial<Settings>> = {
  "per-host": {
    scenario: ["cage4"],
    wrappers: ["alert-detail"],
    hidden: [32, 32],
    discount: 0.995,
    rewardScale: 0.7,
    evaluationEpisodes: 1000,
    keepBy: "score",
  },
  // It cannot see or remember who holds what, so its values foresee little: a shorter horizon suits it.
  flat: {
    scenario: ["cage4"],
    wrappers: ["aligned-padding", "file-info"],
    hidden: [256, 256],
    discount: 0.99,
    rewardScale: 0.05,
    evaluationEpisodes: 400,
    keepBy: "score",
  },
  // The highest score there goes to an attacker that dawdles over every bonus.
  "per-node": {
    scenario: ["chain-10"],
    wrappers: [],
    hidden: [64, 64],
    discount: 0.015,
    rewardScale: 0.05,
    evaluationEpisodes: 20,
    keepBy: "stepsToGoal",
  },
  "per-request": {
    scenario: ["web"],
    wrappers: [],
    hidden: [64],
    discount: 0.015,
    rewardScale: 0.05,
    evaluationEpisodes: 20,
    keepBy: "score",
  },
};

const FOR_PPO: Partial<Settings> = {
  episodesPerUpdate: 64,
  epochs: 1,
  minibatches: 16,
  learningRate: 0.01,
  schedule: "linear",
  gaeLambda: 0.97,
  clip: 0.2,
  entropyBonus: 0.01,
  valueWeight: 0.5,
  evaluateEvery: 200,
};

const FOR_Q: Partial<Settings> = {
  episodesPerUpdate: 16,
  explorationStart: 0.9,
  explorationEnd: 0.1,
  explorationDecay: 5000,
  scoredExploration: 0,
  rewardClipping: false,
  evaluateEvery: 20,
};

const BY_ALGORITHM: Record<AlgorithmName, Partial<Settings>> = {
  ppo: FOR_PPO,
  dqn: {
    ...FOR_Q,
    learningRate: 0.002,
    replaySize: 10_000,
    batchSize: 128,
    learnEvery: 16,
    targetEvery: 16,
  },
  "tabular-q": { ...FOR_Q, learningRate: 0.1, evaluateEvery: 100 },
};

const BY_PAIR: Partial<Record<`${AlgorithmName} ${Network}`, Partial<Settings>>> = {
  "ppo flat": {
    episodesPerUpdate: 32,
    minibatches: 8,
    learningRate: 0.001,
    gaeLambda: 1,
    entropyBonus: 0.002,
  },
  "ppo per-node": {
    episodesPerUpdate: 16,
    learningRate: 0.003,
    discount: 0.5,
    rewardScale: 0.01,
    evaluateEvery: 20,
  },
  "ppo per-request": { learningRate: 0.003, discount: 0.5, evaluateEvery: 20 },
  // A table cannot count its failures, so only chance leads it out of a rut.
  "tabular-q per-node": { scoredExploration: 0.01 },
};

export function defaultSettings(algorithm: AlgorithmName, network: Network): Settings {
  const all: Record<string, unknown> = {
    ...{ algorithm, network, ...FOR_ALL },
    ...BY_NETWORK[network],
    ...BY_ALGORITHM[algorithm],
    ...BY_PAIR[`${algorithm} ${network}`],
  };
  return Object.fromEntries(KEYS_OF[algorithm].map((key) => [key, all[key]])) as Settings;
}
