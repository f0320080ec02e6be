import {
  checkSchema,
  fieldError,
  partial,
  Random,
  readJsonFile,
  type Seed,
  seedSchema,
  seedText,
  streamWords,
  strictObject,
  wholeNumber,
} from "@redoubt/sim-core";
import * as Type from "typebox";
import {
  besideFile,
  checkPatch,
  type RecipePatch,
  recipeSchema,
  seedsSchema,
} from "../recipe/plan.ts";

const MAX_TRIALS = 1000;
/** These say how trials are told apart and ranked. */
const FIXED = ["seed", "name", "team", "description", "side", "keepBy"];

const rangeSchema = strictObject({
  min: Type.Number(),
  max: Type.Number(),
  log: Type.Optional(Type.Boolean()),
});

const sweepSchema = strictObject({
  vary: Type.Record(Type.String(), Type.Unknown(), { minProperties: 1 }),
  ...partial(
    strictObject({
      description: Type.String(),
      recipe: Type.Record(Type.String(), Type.Unknown()),
      trials: wholeNumber(1, MAX_TRIALS),
      searchSeed: seedSchema(),
      seeds: seedsSchema(),
      finalists: wholeNumber(1, MAX_TRIALS),
      finalSeeds: seedsSchema(),
    }),
  ).properties,
});

export interface Sweep {
  /** What each trial changes, and its whole recipe. */
  trials: { varied: RecipePatch; recipe: RecipePatch }[];
  seeds: Seed[];
  finalists: number;
  finalSeeds: Seed[];
}

export function readSweep(file: string): Sweep {
  const given = checkSchema(sweepSchema, readJsonFile(file), file);
  const {
    vary,
    trials: count,
    searchSeed = 0,
    seeds = [1],
    finalists = 3,
    finalSeeds = [101, 102, 103],
  } = given;
  const base = checkPatch(given.recipe ?? {}, `${file}: recipe`);
  if (base.seed !== undefined)
    throw fieldError(file, "recipe.seed", 'give "seeds" beside the recipe instead');
  const shared = finalSeeds.find((seed) => seeds.map(seedText).includes(seedText(seed)));
  if (shared !== undefined)
    throw fieldError(
      file,
      "finalSeeds",
      `${shared} is one of "seeds", on which the finalists are chosen`,
    );

  const axes = Object.entries(vary).map(([key, values]) => axisOf(key, values, file));
  const all = count === undefined ? gridOf(axes, file) : drawsOf(axes, count, searchSeed);
  const distinct = new Map(all.map((varied) => [JSON.stringify(varied), varied]));
  const trials = [...distinct.values()].map((varied) => {
    const recipe = checkPatch({ ...base, ...varied }, `${file}: vary`);
    recipe.scenario &&= recipe.scenario.map((name) => besideFile(name, file));
    recipe.from &&= besideFile(recipe.from, file);
    return { varied, recipe };
  });
  return { trials, seeds, finalists, finalSeeds };
}

interface Axis {
  key: string;
  /** Unless it is a range. */
  values?: unknown[];
  draw(random: Random): unknown;
}

function axisOf(key: string, given: unknown, file: string): Axis {
  const refuse = (message: string) => fieldError(file, `vary.${key}`, message);
  if (FIXED.includes(key)) throw refuse("must be the same in every trial");
  if (Array.isArray(given) && given.length > 0) {
    for (const value of given) checkPatch({ [key]: value }, `${file}: vary`);
    return { key, values: given, draw: (random) => random.pick(given) };
  }
  if (typeof given !== "object" || given === null || Array.isArray(given))
    throw refuse(
      'must be a list of values, or a range such as {"min": 0.001, "max": 0.1, "log": true}',
    );
  const { min, max, log } = checkSchema(rangeSchema, given, `${file}: vary.${key}`);
  for (const value of [min, max]) checkPatch({ [key]: value }, `${file}: vary`);
  if (min > max) throw refuse('"min" is above "max"');
  if (log && min <= 0) throw refuse('with "log", "min" must be above 0');
  const isWhole =
    (recipeSchema.properties as Record<string, { type?: string }>)[key].type === "integer";
  return {
    key,
    draw(random) {
      const share = random.next();
      const value = log ? min * (max / min) ** share : min + (max - min) * share;
      const rounded = isWhole ? Math.round(value) : Number(value.toPrecision(3));
      return Math.min(Math.max(rounded, min), max);
    },
  };
}

function gridOf(axes: readonly Axis[], file: string): object[] {
  let grid: object[] = [{}];
  for (const { key, values } of axes) {
    if (values === undefined)
      throw fieldError(file, `vary.${key}`, 'a range needs "trials", the size of a random search');
    if (grid.length * values.length > MAX_TRIALS)
      throw fieldError(
        file,
        "vary",
        `makes over ${MAX_TRIALS} trials; give "trials" for a random search`,
      );
    grid = grid.flatMap((point) => values.map((value) => ({ ...point, [key]: value })));
  }
  return grid;
}

/** Each trial has streams of its own, so a larger search begins with the same ones. */
function drawsOf(axes: readonly Axis[], count: number, seed: Seed): object[] {
  return Array.from({ length: count }, (_, trial) =>
    Object.fromEntries(
      axes.map(({ key, draw }) => [
        key,
        draw(new Random(streamWords(seed, trial, `sweep ${key}`, 1))),
      ]),
    ),
  );
}
