import { basename, dirname } from "node:path";
import { Match } from "@redoubt/arenas";
import { type Failure, type Limits, MAX_EPISODES, MIN_LIMITS, type Trial } from "@redoubt/runner";
import {
  checkSchema,
  fieldError,
  inField,
  locate,
  partial,
  readJsonFile,
  readScenario,
  type ScenarioDocument,
  seedSchema,
  strictObject,
  unknownName,
  wholeNumber,
} from "@redoubt/sim-core";
import type { StoredBundle } from "@redoubt/store";
import type { Static, TNumber } from "typebox";
import * as Type from "typebox";

export interface Competition {
  name: string;
  arena: string;
  /** One for each scenario and red strategy. The weights sum to 1. */
  opponents: { trial: Trial; weight: number }[];
  limits: Partial<Limits>;
  /** The wrappers that entries may use; all of them if undefined. */
  wrappers?: string[];
  /** A file gives an open one; `stagesOf` asks the store. */
  stage: "open" | "closed" | "final";
  /** Once it is closed: the only bundles that take part. */
  entrants?: ReadonlySet<string>;
}

/** A competition file and its scenarios as they were read. Plain data. */
export interface CompetitionDocument {
  path: string;
  file: Static<typeof competitionSchema>;
  scenarios: ScenarioDocument[];
}

const names = Type.Array(Type.String(), { minItems: 1, maxItems: 50, uniqueItems: true });
const weights = Type.Record(Type.String(), Type.Number({ exclusiveMinimum: 0, maximum: 1e9 }));
const limits = Object.fromEntries(
  Object.entries(MIN_LIMITS).map(([name, minimum]) => [
    name,
    Type.Number({ minimum, maximum: 1e6 }),
  ]),
) as Record<keyof Limits, TNumber>;

const competitionSchema = strictObject({
  description: Type.Optional(Type.String()),
  scenarios: names,
  red: Type.Optional(names),
  episodes: wholeNumber(1, MAX_EPISODES),
  seed: seedSchema(),
  weights: Type.Optional(partial(strictObject({ scenarios: weights, red: weights }))),
  limits: Type.Optional(partial(strictObject(limits))),
  wrappers: Type.Optional(Type.Array(Type.String())),
});

/** Reads a competition given as a shipped name or a path. Its scenarios' paths are relative to it. */
export function readCompetitionDocument(reference: string): CompetitionDocument {
  const path = locate("competition", "competitions", reference, ".");
  const file = checkSchema(competitionSchema, readJsonFile(path), path);
  const scenarios = file.scenarios.map((scenario) =>
    inField(path, "scenarios", () => readScenario(scenario, dirname(path))),
  );
  return { path, file, scenarios };
}

export const readCompetition = async (reference: string) =>
  openCompetition(readCompetitionDocument(reference));

export async function openCompetition({
  path,
  file,
  scenarios,
}: CompetitionDocument): Promise<Competition> {
  const { seed, episodes, wrappers } = file;
  if (typeof seed === "number" && Math.abs(seed) > Number.MAX_SAFE_INTEGER) {
    throw fieldError(
      path,
      "seed",
      "has more digits than a JSON number keeps; put it in double quotes",
    );
  }
  const weightOf = (field: "scenarios" | "red", name: string) =>
    new Map(Object.entries(file.weights?.[field] ?? {})).get(name) ?? 1;
  for (const field of ["scenarios", "red"] as const) {
    const stray = Object.keys(file.weights?.[field] ?? {}).find(
      (name) => !file[field]?.includes(name),
    );
    if (stray !== undefined)
      throw fieldError(path, `weights.${field}`, unknownName("key", stray, file[field] ?? []));
  }

  const opponents: Competition["opponents"] = [];
  for (const [index, scenario] of file.scenarios.entries()) {
    const match = await Match.open(scenarios[index]);
    if (opponents.some(({ trial }) => trial.match.arena !== match.arena)) {
      throw fieldError(path, "scenarios", "are of different arenas; make a competition for each");
    }
    inField(path, "wrappers", () => match.namedWrappers(wrappers ?? []));
    for (const red of file.red ?? [match.opponent.name]) {
      const trial = { match: inField(path, "red", () => match.against(red)), seed, episodes };
      opponents.push({ trial, weight: weightOf("scenarios", scenario) * weightOf("red", red) });
    }
  }
  const total = opponents.reduce((sum, { weight }) => sum + weight, 0);
  return {
    name: basename(path, ".json").normalize(),
    arena: opponents[0].trial.match.arena.name,
    opponents: opponents.map(({ trial, weight }) => ({ trial, weight: weight / total })),
    limits: file.limits ?? {},
    wrappers,
    stage: "open",
  };
}

export function isEntry({ arena, entrants }: Competition, bundle: StoredBundle): boolean {
  return entrants?.has(bundle.hash) ?? (bundle.submittedAt !== null && bundle.arena === arena);
}

/** Why an entry may not take part, if it may not. */
export function objectionTo(
  { wrappers }: Competition,
  bundle: Pick<StoredBundle, "wrappers">,
): Failure | undefined {
  const banned = bundle.wrappers.find((wrapper) => wrappers?.includes(wrapper) === false);
  return banned === undefined
    ? undefined
    : { status: "invalid", message: `the wrapper ${banned} is not allowed here` };
}
