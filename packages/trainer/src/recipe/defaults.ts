import { ARENA_NAMES, findSide, loadArena } from "@redoubt/arenas";
import { encodingsOf } from "@redoubt/policy";
import {
  type Arena,
  checkSchema,
  type Encoding,
  findNamed,
  oneOf,
  type ScenarioDocument,
  type Side,
  strictObject,
} from "@redoubt/sim-core";
import { type AlgorithmName, KEYS_OF, type RecipeSettings } from "./settings.ts";

const FOR_ALL: Partial<RecipeSettings> = {
  seed: 0,
  red: [],
  wrappers: [],
  hidden: [64, 64],
  discount: 0.99,
  reward: "own",
  rewardScale: 1,
  maxGradientNorm: 0.5,
  evaluateEvery: 20,
  evaluationEpisodes: 100,
};

const FOR_Q: Partial<RecipeSettings> = {
  episodesPerUpdate: 16,
  explorationStart: 0.9,
  explorationEnd: 0.1,
  explorationDecay: 5000,
  scoredExploration: 0,
  rewardClipping: false,
};

const BY_ALGORITHM: Record<AlgorithmName, Partial<RecipeSettings>> = {
  ppo: {
    memory: 0,
    pooling: false,
    critic: "shared",
    imitationUpdates: 0,
    episodesPerUpdate: 64,
    epochs: 1,
    minibatches: 16,
    learningRate: 0.003,
    schedule: "linear",
    gaeLambda: 0.97,
    clip: 0.2,
    entropyBonus: 0.01,
    valueWeight: 0.5,
  },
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

export const DEFAULT_MINUTES = { ppo: 10, dqn: 1, "tabular-q": 0.5 };

interface Trainable {
  arena: Arena;
  side: Side;
  encoding: Encoding;
}

/** Every encoding of every side that a bundle can play, in the registry's order. */
export async function listTrainable(): Promise<Trainable[]> {
  const arenas = await Promise.all(ARENA_NAMES.map((name) => loadArena(name)));
  return arenas.flatMap((arena) =>
    arena.sides
      .filter(({ metrics }) => metrics.length > 0)
      .flatMap((side) => encodingsOf(side).map((encoding) => ({ arena, side, encoding }))),
  );
}

type Wanted = Pick<RecipeSettings, "algorithm"> & Partial<Pick<RecipeSettings, "side" | "network">>;

/** The settings for what was asked. With no scenario, the arenas say which goes with it. */
export async function defaultSettings(
  { algorithm, side, network }: Wanted,
  scenario?: ScenarioDocument,
): Promise<RecipeSettings> {
  let offered = await listTrainable();
  if (scenario) {
    const arena = await loadArena(scenario.arena);
    side = findSide(arena, side).name;
    offered = offered.filter((each) => each.arena.name === arena.name);
  }
  if (side !== undefined) {
    const { name } = findNamed("side", side, offered, (each) => each.side.name).side;
    offered = offered.filter((each) => each.side.name === name);
  }
  if (network !== undefined) {
    const names = [...new Set(offered.map(({ encoding }) => encoding.name))];
    checkSchema(strictObject({ network: oneOf(names) }), { network }, "the recipe");
    offered = offered.filter(({ encoding }) => encoding.name === network);
  }
  const suited = offered.filter(
    ({ encoding }) => !scenario || (encoding.suits?.(scenario) ?? true),
  );
  const usual = suited.find(({ encoding }) => encoding.defaultFor?.includes(algorithm));
  return settingsFor(algorithm, usual ?? suited[0] ?? offered[0]);
}

function settingsFor(
  algorithm: AlgorithmName,
  { arena, side, encoding }: Trainable,
): RecipeSettings {
  const all: Record<string, unknown> = {
    algorithm,
    network: encoding.name,
    scenario: [side.defaultScenario ?? arena.defaultScenario],
    side: side === findSide(arena) ? undefined : side.name,
    keepBy: side.metrics[0].figure,
    ...FOR_ALL,
    ...BY_ALGORITHM[algorithm],
    ...encoding.defaults?.all,
    ...encoding.defaults?.[algorithm],
  };
  return Object.fromEntries(KEYS_OF[algorithm].map((key) => [key, all[key]])) as RecipeSettings;
}
