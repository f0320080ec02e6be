import { dirname } from "node:path";
import { Match } from "@redoubt/arenas";
import { MAX_HIDDEN_LAYERS, MAX_HIDDEN_UNITS, NETWORKS, type Network } from "@redoubt/policy";
import {
  checkSchema,
  fieldError,
  InputError,
  inField,
  odds,
  oneOf,
  readJsonFile,
  readScenario,
  type ScenarioDocument,
  seedText,
  strictObject,
  wholeNumber,
} from "@redoubt/sim-core";
import { type Static, Type } from "@sinclair/typebox";

const names = (minItems: number) =>
  Type.Array(Type.String(), { minItems, maxItems: 50, uniqueItems: true });
const positive = (maximum: number) => Type.Number({ exclusiveMinimum: 0, maximum });
const weight = () => Type.Number({ minimum: 0, maximum: 1000 });
const label = () =>
  Type.String({ pattern: "\\S", maxLength: 100, description: "it cannot be blank" });

const SETTINGS = {
  network: oneOf(NETWORKS),
  hidden: Type.Array(wholeNumber(1, MAX_HIDDEN_UNITS), { maxItems: MAX_HIDDEN_LAYERS }),
  wrappers: names(0),
  scenario: names(1),
  red: names(0),
  seed: Type.Unsafe<number | string>({ type: ["number", "string"] }),
  episodesPerUpdate: wholeNumber(1, 4096),
  epochs: wholeNumber(1, 100),
  minibatches: wholeNumber(1, 4096),
  learningRate: Type.Number({ exclusiveMinimum: 0 }),
  schedule: oneOf(["linear", "cosine", "constant"]),
  discount: odds(),
  gaeLambda: odds(),
  clip: positive(10),
  entropyBonus: weight(),
  valueWeight: weight(),
  maxGradientNorm: positive(1e9),
  reward: oneOf(["own", "team"]),
  rewardScale: Type.Number({ exclusiveMinimum: 0 }),
  evaluateEvery: wholeNumber(1, 1e6),
  evaluationEpisodes: wholeNumber(1, 1e5),
};

/** These can change when a run is resumed. */
const CHOICES = {
  name: label(),
  team: label(),
  minutes: positive(1e5),
  steps: wholeNumber(1, 1e13),
};

const settingsSchema = strictObject(SETTINGS);
export const recipeSchema = Type.Partial(
  strictObject({ ...SETTINGS, ...CHOICES, description: Type.String() }),
);

/** What a user gives: any part of a recipe. */
export type RecipePatch = Static<typeof recipeSchema>;
export type Settings = Static<typeof settingsSchema>;
export type Recipe = Settings & RecipePatch;

const DEFAULT_MINUTES = 10;

const PER_HOST: Settings = {
  network: "per-host",
  hidden: [32, 32],
  wrappers: ["alert-detail"],
  scenario: ["cage4"],
  red: [],
  seed: 0,
  episodesPerUpdate: 64,
  epochs: 1,
  minibatches: 16,
  learningRate: 0.01,
  schedule: "linear",
  discount: 0.995,
  gaeLambda: 0.97,
  clip: 0.2,
  entropyBonus: 0.01,
  valueWeight: 0.5,
  maxGradientNorm: 0.5,
  reward: "own",
  rewardScale: 0.7,
  evaluateEvery: 200,
  evaluationEpisodes: 1000,
};

export const DEFAULT_SETTINGS: Record<Network, Settings> = {
  "per-host": PER_HOST,
  flat: {
    ...PER_HOST,
    network: "flat",
    hidden: [256, 256],
    wrappers: ["aligned-padding", "file-info"],
    episodesPerUpdate: 32,
    minibatches: 8,
    learningRate: 0.001,
    // It cannot see or remember who holds what, so its values foresee little: trust the returns.
    discount: 0.99,
    gaeLambda: 1,
    entropyBonus: 0.002,
    rewardScale: 0.05,
    evaluationEpisodes: 400,
  },
};

/** A recipe with nothing left out, and its scenarios as they were read. Plain data. */
export interface Plan {
  recipe: Recipe;
  scenarios: ScenarioDocument[];
}

/** Flags win over the file, and that over the defaults. With no file, a resumed run's plan stands in. */
export function makePlan(file: string | undefined, flags: RecipePatch, resumed?: Plan): Plan {
  const given = checkPatch(flags, "the flags");
  const base = file === undefined ? (resumed?.recipe ?? {}) : checkPatch(readJsonFile(file), file);
  const { minutes, steps } = [given, base, resumed?.recipe].find(hasBudget) ?? {
    minutes: DEFAULT_MINUTES,
  };
  const patch: RecipePatch = { ...base, ...given, minutes, steps };
  const recipe = { ...DEFAULT_SETTINGS[patch.network ?? PER_HOST.network], ...patch };

  const read = (folder: string) => recipe.scenario.map((name) => readScenario(name, folder));
  if (given.scenario) return { recipe, scenarios: read(".") };
  if (file === undefined) return { recipe, scenarios: resumed?.scenarios ?? read(".") };
  return { recipe, scenarios: inField(file, "scenario", () => read(dirname(file))) };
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
export function checkUnchanged(before: Plan, now: Plan): void {
  const comparable = ({ recipe, scenarios }: Plan): Record<string, unknown> => ({
    ...recipe,
    seed: seedText(recipe.seed),
    wrappers: recipe.wrappers.toSorted(),
    scenario: scenarios.map(({ hash }) => hash),
  });
  const [old, changed] = [comparable(before), comparable(now)];
  for (const key of Object.keys(SETTINGS) as (keyof Settings)[]) {
    if (JSON.stringify(old[key]) === JSON.stringify(changed[key])) continue;
    const [was, is] = [before, now].map(({ recipe }) => JSON.stringify(recipe[key]));
    const change = was === is ? "has other contents now" : `was ${was} and is now ${is}`;
    throw new InputError(
      `the recipe has changed: ${key} ${change}; resume with the old one, or train into another folder`,
    );
  }
}

/** Every scenario against every red strategy, or against its own default one. */
export async function openMatches({ recipe, scenarios }: Plan): Promise<Match[]> {
  const matches = await Promise.all(scenarios.map((scenario) => Match.open(scenario)));
  if (matches.some(({ arena }) => arena !== matches[0].arena)) {
    throw new InputError("the scenarios are of different arenas; train a policy for each");
  }
  return matches.flatMap((match) =>
    recipe.red.length === 0 ? match : recipe.red.map((red) => match.against(red)),
  );
}
