import { MAX_HIDDEN_LAYERS, MAX_HIDDEN_UNITS, MAX_MEMORY_UNITS } from "@redoubt/policy";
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
  network: Type.String(),
  wrappers: names(0),
  scenario: names(1),
  side: Type.Optional(Type.String()),
  red: names(0),
  blue: Type.Optional(names(0)),
  seed: seedSchema(),
  episodesPerUpdate: wholeNumber(1, 4096),
  learningRate: Type.Number({ exclusiveMinimum: 0 }),
  discount: odds(),
  reward: oneOf(["own", "team", "progress"]),
  rewardScale: Type.Number({ exclusiveMinimum: 0 }),
  evaluateEvery: wholeNumber(1, 1e6),
  evaluationEpisodes: wholeNumber(1, 1e5),
  keepBy: Type.String(),
  maxSteps: Type.Optional(wholeNumber(1, 1e6)),
};
const NEURAL = {
  hidden: Type.Array(wholeNumber(1, MAX_HIDDEN_UNITS), { maxItems: MAX_HIDDEN_LAYERS }),
  maxGradientNorm: positive(1e9),
  from: Type.Optional(Type.String({ minLength: 1 })),
};
const PPO = {
  memory: wholeNumber(0, MAX_MEMORY_UNITS),
  pooling: Type.Boolean(),
  critic: oneOf(["shared", "central"]),
  imitationUpdates: wholeNumber(0, 1e6),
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
export type RecipeSettings = Static<typeof settingsSchema>;

export const KEYS_OF: Record<AlgorithmName, string[]> = {
  ppo: Object.keys({ ...COMMON, ...NEURAL, ...PPO }),
  dqn: Object.keys({ ...COMMON, ...NEURAL, ...Q, ...DEEP_Q }),
  "tabular-q": Object.keys({ ...COMMON, ...Q }),
};

/** Never a seed that anyone would type, so no evaluation meets these episodes. */
export const trainingSeed = ({ seed }: RecipeSettings) => `training\n${seedText(seed)}`;
