import { basename } from "node:path";
import { Game } from "@redoubt/arenas";
import {
  LIMIT_NAMES,
  type Limits,
  limitsOf,
  MAX_EPISODES,
  MAX_LIMIT,
  MIN_LIMITS,
  runOf,
  suiteOf,
} from "@redoubt/runner";
import {
  checkSchema,
  fieldError,
  InputError,
  inField,
  locate,
  partial,
  readJsonFile,
  type ScenarioDocument,
  seedSchema,
  strictObject,
  wholeNumber,
} from "@redoubt/sim-core";
import type { CompetitionRules } from "@redoubt/store";
import type { TNumber } from "typebox";
import * as Type from "typebox";
import type { Admitted } from "../bundles/admission.ts";
import { oppositionSchema, readOpposition } from "./file-opponents.ts";

/** A competition as a file describes it, checked. */
export interface CompetitionFile {
  path: string;
  id: string;
  rules: CompetitionRules;
  scenarios: ScenarioDocument[];
  /** The bundles among its opponents. */
  opponents: Admitted[];
}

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
  ...oppositionSchema.properties,
  episodes: wholeNumber(1, MAX_EPISODES),
  seed: seedSchema(),
  limits: Type.Optional(partial(strictObject(limits))),
  wrappers: Type.Optional(Type.Array(Type.String())),
  deadline: Type.Optional(Type.String()),
});

/** Reads a competition given as a shipped name or a path. Its scenarios' paths are relative to it. */
export async function readCompetitionFile(reference: string): Promise<CompetitionFile> {
  const path = locate("competition", "competitions", reference, ".");
  const file = checkSchema(competitionSchema, readJsonFile(path), path);
  const { description, seed, episodes, limits: fileLimits = {} } = file;
  if (typeof seed === "number" && Math.abs(seed) > Number.MAX_SAFE_INTEGER)
    throw fieldError(
      path,
      "seed",
      "has more digits than a JSON number keeps; put it in double quotes",
    );
  const { sides, scenarios, meetings, opponents } = await readOpposition(file, path);
  const usual = await Game.open(scenarios[0]);
  const wrappers = inField(
    path,
    "wrappers",
    () => file.wrappers && usual.namedWrappers(file.wrappers).map(({ name }) => name),
  );
  const suites = await Array.fromAsync(sides, (games) =>
    suiteOf(
      games.map(({ game }) => runOf(game.match, seed, episodes, fileLimits)),
      games.map(({ weight }) => weight),
    ),
  );
  const id = (file.id?.trim() ?? basename(path, ".json")).normalize();
  const suite = {
    ...suites[0],
    competition: id,
    stage: "open" as const,
    limits: limitsOf(fileLimits),
  };
  const twoSided =
    suites.length === 1
      ? undefined
      : {
          sides: suites.map(({ side, metrics, opponents }, index) => ({
            side,
            metrics,
            opponents: opponents.map((each, place) => ({
              ...each,
              weight: sides[index][place].weight,
            })),
          })),
          scenarios: meetings,
        };
  const deadline = inField(path, "deadline", () => parseDeadline(file.deadline));
  const rules = { description, suite, twoSided, fileLimits, wrappers, deadline };
  return { path, id, scenarios, opponents, rules };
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
