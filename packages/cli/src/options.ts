import { STUDY_DEFAULTS, withHoneytokens } from "@redoubt/honeytokens";
import type { PlayOptions, RunChoice } from "@redoubt/league";
import {
  DEFAULT_LIMITS,
  LIMIT_NAMES,
  type Limits,
  type Machine,
  workerCount,
} from "@redoubt/runner";
import { InputError, parseSeed } from "@redoubt/sim-core";
import type { InferredOptionTypes, Options } from "yargs";
import { progressBar } from "./print/progress.ts";

export const text = (describe: string, defaultDescription?: string) =>
  ({ type: "string", requiresArg: true, describe, defaultDescription }) as const satisfies Options;

/** The first is the default. */
export const choice = <const Name extends string>(describe: string, choices: readonly Name[]) =>
  ({ choices, default: choices[0], describe }) as const;

/** yargs makes a list of a flag that is repeated. */
export function once<Value>(flag: string, value: Value): Value {
  if (Array.isArray(value)) throw new InputError(`--${flag} is given twice`);
  return value;
}

/** yargs would turn a mistyped number into NaN, and lose what was typed. */
export function number(flag: string, describe: string, defaultValue?: number | string) {
  const coerce = (typed: string) => {
    if (/^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(typed)) return Number(typed);
    throw new Error(`--${flag} takes a number, not "${typed}"`);
  };
  return { ...text(describe, defaultValue?.toString()), coerce };
}

/** Items with commas between. */
export const list = (typed: string) =>
  typed
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);

export const json = {
  json: { type: "boolean", describe: "Write only JSON to standard output" },
} as const;
export const force = {
  force: { type: "boolean", default: false, describe: "Replace existing files" },
} as const;
export const db = { db: { ...text("The SQLite database"), default: "redoubt.db" } } as const;

export const gameOptions = {
  scenario: text("A shipped name, or the path of a scenario file", "the bundle's, or its arena's"),
  red: {
    ...text("The opponent: a built-in name, or else a bundle", "the scenario's"),
    alias: "defender",
  },
  blue: {
    ...text("The same, for a red bundle or a graph's defender", "a shipped bundle"),
    alias: "attacker",
  },
  honeytokens: text(
    `Those to switch on in the scenario, or else in ${STUDY_DEFAULTS.scenario}`,
    "none",
  ),
  "max-steps": number("max-steps", "Where episodes end, in arenas that allow it", "the scenario's"),
  corpus: text("A folder of inputs for a fuzzer to start from", "the scenario's"),
};

export const seed = { seed: { ...text("A number or any text", "0"), coerce: parseSeed } };

export function runOptions(defaultEpisodes?: number) {
  return {
    ...gameOptions,
    episodes: { ...number("episodes", "How many episodes", defaultEpisodes), alias: "max-eps" },
    ...seed,
  };
}

const limit = (name: keyof Limits, flag: string, describe: string) => ({
  ...number(flag, describe, DEFAULT_LIMITS[name]),
  group: "Limits:",
});

export const confinedOptions = {
  workers: number("workers", "How many chunks to play at once", "all cores"),
  python: text("A Python environment for command bundles, mounted read-only"),
  "cpu-seconds": limit("cpuSeconds", "cpu-seconds", "CPU time for a chunk of episodes"),
  "tick-seconds": limit("tickSeconds", "tick-seconds", "CPU time for one tick of a chunk"),
  "startup-seconds": limit(
    "startupSeconds",
    "startup-seconds",
    "CPU time for each process to start",
  ),
  "memory-mb": limit("memoryMb", "memory-mb", "Memory for each process"),
  "output-kb": limit("outputKb", "output-kb", "Console output for a chunk"),
} as const;

export const playOptions = {
  ...confinedOptions,
  trust: { type: "boolean", describe: "Run command bundles unconfined, with your own rights" },
} as const;

export const format = { format: choice("How to print", ["table", "csv", "markdown", "json"]) };

export const competition = text("A shipped name, a competition file, or a stored id");

export const account = {
  server: text("The URL of a competition's server"),
  token: { ...text("Your team's token", "REDOUBT_TOKEN"), implies: "server" },
};

export const accountFrom = (server: string, token = process.env.REDOUBT_TOKEN ?? "") => ({
  server,
  token,
});

export const redis = {
  redis: text('The URL of a Redis through which "redoubt worker" processes do the playing'),
};

type LimitFlags = InferredOptionTypes<typeof confinedOptions>;

/** Undefined if none is given. */
export function limitsFrom(flags: Partial<LimitFlags>): Partial<Limits> | undefined {
  const given = LIMIT_NAMES.flatMap((name) => {
    const value = (flags as Partial<Limits>)[name];
    return value === undefined ? [] : [[name, value]];
  });
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

export function runChoice(
  flags: RunChoice & Partial<LimitFlags> & { scenario?: string; honeytokens?: string; db?: string },
): RunChoice {
  const { honeytokens, maxSteps, corpus, red, blue, seed, episodes, db } = flags;
  const scenario =
    honeytokens === undefined ? flags.scenario : withHoneytokens(flags.scenario, list(honeytokens));
  const leaveOut = db === undefined ? [] : databaseFiles(db);
  return {
    scenario,
    maxSteps,
    corpus,
    red,
    blue,
    leaveOut,
    seed,
    episodes,
    limits: limitsFrom(flags),
  };
}

export function toPlayOptions({ workers, python, trust }: Machine): PlayOptions {
  return { workers: workerCount(workers), python, trust, progress: progressBar() };
}

/** A database inside a bundle's folder is no part of the bundle. */
export const databaseFiles = (path: string) =>
  ["", "-wal", "-shm", "-journal"].map((suffix) => path + suffix);
