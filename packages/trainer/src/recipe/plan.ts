import { dirname } from "node:path";
import { Game } from "@redoubt/arenas";
import {
  checkSchema,
  fieldError,
  findMetric,
  InputError,
  inField,
  partial,
  readJsonFile,
  readScenario,
  type ScenarioDocument,
  seedText,
  strictObject,
  wholeNumber,
} from "@redoubt/sim-core";
import type { Static } from "typebox";
import * as Type from "typebox";
import { DEFAULT_MINUTES, defaultSettings } from "./defaults.ts";
import { KEYS_OF, positive, type RecipeSettings, SETTINGS } from "./settings.ts";

const label = () =>
  Type.String({ pattern: "\\S", maxLength: 100, description: "it cannot be blank" });

/** These can change when a run is resumed. */
const CHOICES = {
  name: label(),
  team: label(),
  minutes: positive(1e5),
  steps: wholeNumber(1, 1e13),
};

export const recipeSchema = partial(
  strictObject({ ...SETTINGS, ...CHOICES, description: Type.String() }),
);

/** What a user gives: any part of a recipe. */
export type RecipePatch = Static<typeof recipeSchema>;
export type Recipe = RecipeSettings & RecipePatch;

/** A recipe with nothing left out, and its scenarios as they were read. Plain data. */
export interface TrainingPlan {
  recipe: Recipe;
  scenarios: ScenarioDocument[];
}

/** Flags win over the file, and that over the defaults. With no file, a resumed run's plan stands in. */
export async function makePlan(
  file: string | undefined,
  flags: RecipePatch,
  resumed?: TrainingPlan,
): Promise<TrainingPlan> {
  const given = checkPatch(flags, "the flags");
  const base = file === undefined ? (resumed?.recipe ?? {}) : checkPatch(readJsonFile(file), file);
  const patch: RecipePatch = { ...base, ...given };
  const { algorithm = "ppo" } = patch;
  const { minutes, steps } = [given, base, resumed?.recipe].find(hasBudget) ?? {
    minutes: DEFAULT_MINUTES[algorithm],
  };
  const scenario = patch.scenario ?? (await defaultSettings({ ...patch, algorithm })).scenario;

  const read = (folder: string) =>
    scenario.map((name) => readScenario(name, folder, { maxSteps: patch.maxSteps }));
  let scenarios: ScenarioDocument[];
  if (given.scenario) scenarios = read(".");
  else if (file === undefined) scenarios = resumed?.scenarios ?? read(".");
  else scenarios = inField(file, "scenario", () => read(dirname(file)));

  const defaults = await defaultSettings({ ...patch, algorithm }, scenarios[0]);
  const stray = Object.keys(patch).find(
    (key) => key in SETTINGS && !KEYS_OF[algorithm].includes(key),
  );
  if (stray)
    throw new InputError(
      `"${stray}" is no setting of ${algorithm}; leave it out, or change the algorithm`,
    );
  return { recipe: { ...defaults, ...patch, side: defaults.side, minutes, steps }, scenarios };
}

const hasBudget = (patch?: RecipePatch) => (patch?.minutes ?? patch?.steps) !== undefined;

function checkPatch(data: unknown, source: string): RecipePatch {
  const patch = checkSchema(recipeSchema, data, source);
  if (patch.minutes !== undefined && patch.steps !== undefined) {
    throw fieldError(source, "", 'give one budget: "minutes" or "steps"');
  }
  return patch;
}

/** Refuses to go on with other settings. A scenario counts by its contents, wherever it now lies. */
export function checkUnchanged(before: TrainingPlan, now: TrainingPlan): void {
  const comparable = ({ recipe, scenarios }: TrainingPlan): Record<string, unknown> => ({
    ...recipe,
    seed: seedText(recipe.seed),
    wrappers: recipe.wrappers.toSorted(),
    scenario: scenarios.map(({ hash }) => hash),
  });
  const [old, changed] = [comparable(before), comparable(now)];
  for (const key of Object.keys(SETTINGS) as (keyof RecipeSettings)[]) {
    if (JSON.stringify(old[key]) === JSON.stringify(changed[key])) continue;
    const [was, is] = [before, now].map(({ recipe }) => JSON.stringify(recipe[key]));
    const change = was === is ? "has other contents now" : `was ${was} and is now ${is}`;
    throw new InputError(
      `the recipe has changed: ${key} ${change}; resume with the old one, or train into another folder`,
    );
  }
}

/** Every scenario against every opponent, or against its own default one. */
export async function openGames({ recipe, scenarios }: TrainingPlan): Promise<Game[]> {
  const { side } = recipe;
  const games = await Promise.all(scenarios.map((scenario) => Game.open(scenario, { side })));
  if (games.some(({ arena }) => arena.name !== games[0].arena.name)) {
    throw new InputError("the scenarios are of different arenas; train a policy for each");
  }
  inField("keepBy", "", () => findMetric(games[0].side.metrics, recipe.keepBy));
  if (recipe.red.length === 0) return games;
  return Promise.all(
    scenarios.flatMap((scenario) =>
      recipe.red.map((opponent) => Game.open(scenario, { side, opponent })),
    ),
  );
}
