import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Machine } from "@redoubt/runner";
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
  type Seed,
  seedSchema,
  seedText,
  strictObject,
  wholeNumber,
} from "@redoubt/sim-core";
import type { Static } from "typebox";
import * as Type from "typebox";
import { DEFAULT_MINUTES, defaultSettings } from "./defaults.ts";
import {
  findOpponents,
  type OpposingBundles,
  openAgainstEach,
  type TrainingGame,
} from "./opponents.ts";
import { KEYS_OF, positive, type RecipeSettings, SETTINGS } from "./settings.ts";
import { readStartingBundle, settingsFrom } from "./starting-bundle.ts";

const label = () =>
  Type.String({ pattern: "\\S", maxLength: 100, description: "it cannot be blank" });

/** These can change when a run is resumed. */
const CHOICES = {
  name: label(),
  team: label(),
  minutes: positive(1e5),
  steps: wholeNumber(1, 1e13),
  testEpisodes: wholeNumber(1, 1e6),
};

export const CHOICE_KEYS = Object.keys(CHOICES) as (keyof typeof CHOICES)[];

export const seedsSchema = () => Type.Array(seedSchema(), { minItems: 1, maxItems: 100 });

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
  bundles?: OpposingBundles;
  /** How those that are programs run here. */
  machine?: Pick<Machine, "python" | "trust">;
}

/** The share of the usual learning rate that does not undo what a policy starts with. */
const FINE_TUNING = 0.4;

/** Flags win over the file, and that over the defaults. With no file, a resumed run's plan stands in. */
export async function makePlan(
  file: string | undefined,
  flags: RecipePatch,
  resumed?: TrainingPlan,
): Promise<TrainingPlan> {
  const given = checkPatch(flags, "the flags");
  const base = file === undefined ? (resumed?.recipe ?? {}) : readRecipe(file).patch;
  const asked: RecipePatch = { ...base, ...given };
  if (file !== undefined && given.from === undefined && asked.from !== undefined)
    asked.from = besideFile(asked.from, file);
  // A resumed run's recipe is whole already, and its bundle may be gone.
  const bundle = base === resumed?.recipe ? undefined : await readStartingBundle(asked);
  const patch = { ...(bundle && (await settingsFrom(bundle, asked))), ...asked };
  const { algorithm = "ppo" } = patch;
  const { minutes, steps } = [given, base, resumed?.recipe].find(hasBudget) ?? {
    minutes: DEFAULT_MINUTES[algorithm],
  };
  const usual = bundle?.manifest.scenario;
  const scenario =
    patch.scenario ??
    (usual === undefined ? undefined : [usual]) ??
    (await defaultSettings({ ...patch, algorithm })).scenario;

  const readAll = (maxSteps?: number) => {
    const read = (folder: string) =>
      scenario.map((name) => readScenario(name, folder, { maxSteps }));
    if (given.scenario) return read(".");
    if (file === undefined) return resumed?.scenarios ?? read(".");
    return inField(file, "scenario", () => read(dirname(file)));
  };
  let scenarios = readAll(patch.maxSteps);
  if (bundle && bundle.manifest.arena !== scenarios[0].arena) {
    const { name, arena } = bundle.manifest;
    throw new InputError(`from: ${name} plays the ${arena} arena; give one of its scenarios`);
  }
  const defaults = await defaultSettings({ ...patch, algorithm }, scenarios[0]);
  if (patch.maxSteps === undefined && defaults.maxSteps) scenarios = readAll(defaults.maxSteps);
  if (bundle && algorithm === "ppo") defaults.learningRate *= FINE_TUNING;
  const stray = Object.keys(patch).find(
    (key) => key in SETTINGS && !KEYS_OF[algorithm].includes(key),
  );
  if (stray)
    throw new InputError(
      `"${stray}" is no setting of ${algorithm}; leave it out, or change the algorithm`,
    );
  const plan = {
    recipe: { ...defaults, ...patch, scenario, side: defaults.side, minutes, steps },
    scenarios,
  };
  const isFromFlags = file === undefined || (given.red ?? given.blue) !== undefined;
  const known =
    file === undefined && (given.red ?? given.blue) === undefined ? resumed?.bundles : {};
  return { ...plan, bundles: await findOpponents(plan, isFromFlags ? "." : dirname(file), known) };
}

/** A file's `seed` can be a list, which is then given apart. */
export function readRecipe(file: string): { patch: RecipePatch; seeds?: Seed[] } {
  const data = readJsonFile(file) as { seed?: unknown } | null;
  if (!Array.isArray(data?.seed)) return { patch: checkPatch(data, file) };
  const { seed, ...rest } = data;
  return {
    patch: checkPatch(rest, file),
    seeds: checkSchema(seedsSchema(), seed, `${file}: seed`),
  };
}

/** A path in a file is relative to it. The name of a shipped bundle is not. */
export function besideFile(reference: string, file: string): string {
  const path = resolve(dirname(file), reference);
  return existsSync(path) ? path : reference;
}

const hasBudget = (patch?: RecipePatch) => (patch?.minutes ?? patch?.steps) !== undefined;

export function checkPatch(data: unknown, source: string): RecipePatch {
  const patch = checkSchema(recipeSchema, data, source);
  if (patch.minutes !== undefined && patch.steps !== undefined) {
    throw fieldError(source, "", 'give one budget: "minutes" or "steps"');
  }
  return patch;
}

/** Refuses to go on with other settings. A scenario counts by its contents, wherever it now lies. */
export function checkUnchanged(before: TrainingPlan, now: TrainingPlan): void {
  const comparable = ({
    recipe,
    scenarios,
    bundles = {},
  }: TrainingPlan): Record<string, unknown> => ({
    ...recipe,
    seed: seedText(recipe.seed),
    wrappers: recipe.wrappers.toSorted(),
    scenario: scenarios.map(({ hash }) => hash),
    red: recipe.red.map((name) => bundles[name]?.hash ?? name),
    blue: recipe.blue?.map((name) => bundles[name]?.hash ?? name),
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
export async function openGames(plan: TrainingPlan): Promise<TrainingGame[]> {
  const { recipe, scenarios } = plan;
  if (scenarios.some(({ arena }) => arena !== scenarios[0].arena))
    throw new InputError("the scenarios are of different arenas; train a policy for each");
  const games = (
    await Array.fromAsync(scenarios.keys(), (index) => openAgainstEach(plan, index))
  ).flat();
  inField("keepBy", "", () => findMetric(games[0].side.metrics, recipe.keepBy));
  return games;
}
