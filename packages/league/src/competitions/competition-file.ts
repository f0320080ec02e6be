import { basename, dirname } from "node:path";
import { Game } from "@redoubt/arenas";
import {
  LIMIT_NAMES,
  type Limits,
  limitsOf,
  MAX_EPISODES,
  MAX_LIMIT,
  MIN_LIMITS,
  type Run,
  runOf,
  suiteOf,
} from "@redoubt/runner";
import {
  checkSchema,
  fieldError,
  findNamed,
  InputError,
  inField,
  locate,
  partial,
  readJsonFile,
  readScenario,
  type ScenarioDocument,
  seedSchema,
  strictObject,
  wholeNumber,
} from "@redoubt/sim-core";
import type { CompetitionRules } from "@redoubt/store";
import type { TNumber } from "typebox";
import * as Type from "typebox";

/** A competition as a file describes it, checked. */
export interface CompetitionFile {
  path: string;
  id: string;
  rules: CompetitionRules;
  scenarios: ScenarioDocument[];
}

const names = Type.Array(Type.String(), { minItems: 1, maxItems: 50, uniqueItems: true });
const weights = Type.Record(Type.String(), Type.Number({ exclusiveMinimum: 0, maximum: 1e9 }));
const limits = Object.fromEntries(
  LIMIT_NAMES.map((name) => [name, Type.Number({ minimum: MIN_LIMITS[name], maximum: MAX_LIMIT })]),
) as Record<keyof Limits, TNumber>;

const competitionSchema = strictObject({
  id: Type.Optional(
    Type.String({
      pattern: "^[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._-]{0,99}$",
      description: "use up to 100 letters, digits, spaces, dots, _ and -",
    }),
  ),
  description: Type.Optional(Type.String()),
  scenarios: names,
  red: Type.Optional(names),
  episodes: wholeNumber(1, MAX_EPISODES),
  seed: seedSchema(),
  weights: Type.Optional(partial(strictObject({ scenarios: weights, red: weights }))),
  limits: Type.Optional(partial(strictObject(limits))),
  wrappers: Type.Optional(Type.Array(Type.String())),
  side: Type.Optional(Type.String()),
  deadline: Type.Optional(Type.String()),
});

/** Reads a competition given as a shipped name or a path. Its scenarios' paths are relative to it. */
export async function readCompetitionFile(reference: string): Promise<CompetitionFile> {
  const path = locate("competition", "competitions", reference, ".");
  const file = checkSchema(competitionSchema, readJsonFile(path), path);
  const { description, seed, episodes, side, limits: fileLimits = {} } = file;
  if (typeof seed === "number" && Math.abs(seed) > Number.MAX_SAFE_INTEGER)
    throw fieldError(
      path,
      "seed",
      "has more digits than a JSON number keeps; put it in double quotes",
    );
  const [ofScenario, ofRed] = (["scenarios", "red"] as const).map((field) => {
    const given = Object.entries(file.weights?.[field] ?? {});
    const spell = (name: string) => findNamed("key", name, file[field] ?? [], String);
    return inField(
      path,
      `weights.${field}`,
      () => new Map(given.map(([name, weight]) => [spell(name), weight])),
    );
  });
  const scenarios = file.scenarios.map((name) =>
    inField(path, "scenarios", () => readScenario(name, dirname(path))),
  );
  if (new Set(scenarios.map(({ arena }) => arena)).size > 1)
    throw fieldError(path, "scenarios", "are of different arenas; make a competition for each");

  const runs: Run[] = [];
  const runWeights: number[] = [];
  let wrappers: string[] | undefined;
  for (const [index, scenario] of scenarios.entries()) {
    const usual = await Game.open(scenario);
    await inField(path, "side", () => Game.open(scenario, { side }));
    wrappers = inField(
      path,
      "wrappers",
      () => file.wrappers && usual.namedWrappers(file.wrappers).map(({ name }) => name),
    );
    for (const opponent of file.red ?? [undefined]) {
      const { match } = await inField(path, "red", () => Game.open(scenario, { side, opponent }));
      runs.push(runOf(match, seed, episodes, fileLimits));
      runWeights.push(
        (ofScenario.get(file.scenarios[index]) ?? 1) * (ofRed.get(opponent ?? "") ?? 1),
      );
    }
  }
  const id = (file.id?.trim() ?? basename(path, ".json")).normalize();
  const suite = {
    ...(await suiteOf(runs, runWeights)),
    competition: id,
    stage: "open" as const,
    limits: limitsOf(fileLimits),
  };
  const deadline = inField(path, "deadline", () => parseDeadline(file.deadline));
  return { path, id, scenarios, rules: { description, suite, fileLimits, wrappers, deadline } };
}

/** A time with no zone would mean another instant on each machine. */
function parseDeadline(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  try {
    const time = text.includes("[")
      ? Temporal.ZonedDateTime.from(text)
      : Temporal.Instant.from(text);
    return new Date(time.epochMilliseconds).toISOString();
  } catch {
    throw new InputError(
      `${JSON.stringify(text)} is not a time with its zone; write it like 2027-03-01T17:00+01:00 or 2027-03-01T17:00[Europe/Paris]`,
    );
  }
}
