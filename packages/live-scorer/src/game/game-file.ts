import { readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import {
  checkSchema,
  fieldError,
  inField,
  messageOf,
  pathFrom,
  readJsonFile,
  strictObject,
  wholeNumber,
} from "@redoubt/sim-core";
import * as Type from "typebox";
import { roundCount } from "../schedule.ts";
import { loadVerifiers } from "../verifiers/registry.ts";
import { allowList, LOOPBACK } from "./addresses.ts";
import type { GameConfig, GameOutline } from "./config.ts";
import { parseEndpoint, parseTime } from "./notation.ts";
import { SECRET, timeoutMs } from "./settings.ts";
import { MAX_SERVICES, readTargetFile, type Target, type TargetDefaults } from "./target-file.ts";
import { readTeams } from "./teams.ts";

export const GAME_DEFAULTS = {
  targets: "targets",
  period_s: 3600,
  timeout_ms: 10_000,
  concurrency: 64,
  listen: "127.0.0.1:8080",
  allow: LOOPBACK,
  plugins: [] as string[],
};

const JSON_ENDING = /\.json$/i;
const YEAR_SECONDS = 366 * 86_400;

const gameSchema = strictObject({
  teams: Type.Array(Type.Unknown(), { minItems: 1, maxItems: 500 }),
  start: Type.String(),
  end: Type.Optional(Type.String()),
  targets: Type.Optional(Type.String()),
  period_s: Type.Optional(Type.Number({ minimum: 0.1, maximum: YEAR_SECONDS })),
  timeout_ms: Type.Optional(timeoutMs),
  concurrency: Type.Optional(wholeNumber(1, 5000)),
  listen: Type.Optional(Type.String()),
  allow: Type.Optional(Type.Array(Type.String(), { minItems: 1, maxItems: 1000 })),
  plugins: Type.Optional(Type.Array(Type.String(), { maxItems: 100 })),
});

function readGameFile(path: string) {
  // A target file, with its passwords, is easily given in its place.
  const file = {
    ...GAME_DEFAULTS,
    ...checkSchema(gameSchema, readJsonFile(path, SECRET), path, SECRET),
  };
  const { end: endText } = file;
  const teams = readTeams(path, file.teams);
  const start = inField(path, "start", () => parseTime(file.start));
  const end = endText === undefined ? null : inField(path, "end", () => parseTime(endText));
  const outline: GameOutline = {
    path,
    name: basename(path).replace(JSON_ENDING, "").normalize(),
    teams: teams.map(({ name }) => name),
    schedule: { start, end, period: Math.round(file.period_s * 1000) },
  };
  return { file, teams, outline };
}

/** Reads the game file alone, so it works while a target's is half edited. */
export const readOutline = (path: string) => readGameFile(path).outline;

/** Reads a game, its plug-ins and its targets. It contacts nothing. */
export async function readGame(path: string): Promise<GameConfig> {
  const { file, teams, outline } = readGameFile(path);
  const { concurrency, timeout_ms: timeoutMs } = file;
  const beside = (name: string) => pathFrom(dirname(path), name);
  const listen = inField(path, "listen", () => parseEndpoint(file.listen));
  const allow = inField(path, "allow", () => allowList(file.allow));
  const verifiers = await loadVerifiers(path, file.plugins.map(beside));
  const targets = await readTargets(path, beside(file.targets), { verifiers, teams, timeoutMs });

  const schedule = { ...outline.schedule, margin: marginOf(targets, concurrency) };
  if (roundCount(schedule) < 1)
    throw fieldError(
      path,
      "end",
      `leaves no whole round; put it at least ${file.period_s} s after "start"`,
    );
  if (schedule.margin > schedule.period / 2) {
    const fix = `raise it to ${schedule.margin / 500}, raise "concurrency" or lower "timeout_ms"`;
    throw fieldError(
      path,
      "period_s",
      `the checks can take ${schedule.margin / 1000} s, which is over half of it; ${fix}`,
    );
  }
  return { ...outline, schedule, concurrency, listen, allow, targets };
}

function marginOf(targets: readonly Target[], concurrency: number): number {
  const timeouts = targets.flatMap(({ services }) => services.map((service) => service.timeoutMs));
  return Math.ceil(timeouts.length / concurrency) * Math.max(...timeouts);
}

function targetPaths(gamePath: string, folder: string): string[] {
  try {
    // Hidden files are what macOS and editors leave beside the real ones.
    return readdirSync(folder)
      .filter((name) => JSON_ENDING.test(name) && !name.startsWith("."))
      .sort(new Intl.Collator("en", { numeric: true }).compare)
      .map((name) => join(folder, name))
      .filter((path) => resolve(path) !== resolve(gamePath));
  } catch (error) {
    throw fieldError(gamePath, "targets", `${messageOf(error)}; name the folder of target files`);
  }
}

async function readTargets(
  gamePath: string,
  folder: string,
  defaults: TargetDefaults,
): Promise<Target[]> {
  const paths = targetPaths(gamePath, folder);
  if (paths.length === 0)
    throw fieldError(gamePath, "targets", `${folder} has no .json file; add one for each target`);
  const byName = new Map<string, Target>();
  // Each file that is still to be read has one service at least.
  let fewestServices = paths.length;
  function count(services: number): void {
    fewestServices += services;
    if (fewestServices > MAX_SERVICES)
      throw fieldError(
        gamePath,
        "targets",
        `are over the limit of ${MAX_SERVICES} services; split the game`,
      );
  }
  for (const path of paths) {
    count(-1);
    for await (const target of readTargetFile(path, defaults)) {
      const twin = byName.get(target.name);
      if (twin)
        throw fieldError(
          path,
          "name",
          `${JSON.stringify(twin.name)} is also the name in ${twin.path}; change one`,
        );
      byName.set(target.name, target);
      count(target.services.length);
    }
  }
  return [...byName.values()];
}
