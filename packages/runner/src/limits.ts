import { InputError } from "@redoubt/sim-core";

/** What a submission may use. Times are CPU time, so that a busy machine fails nobody. */
export interface Limits {
  /** For one chunk of episodes, all its agents together. */
  cpuSeconds: number;
  /** For one tick of a chunk. It ends an endless loop early. */
  tickSeconds: number;
  /** For each process to load and create its agents, once a chunk; and for building the bundle. */
  startupSeconds: number;
  /** For each process, array buffers included. */
  memoryMb: number;
  /** Console output in one chunk. */
  outputKb: number;
}

export const DEFAULT_LIMITS: Limits = {
  cpuSeconds: 300,
  tickSeconds: 5,
  startupSeconds: 10,
  memoryMb: 1024,
  outputKb: 1024,
};

/** The challenge gave its entries three hours, and most load torch and Ray. */
export const CHALLENGE_LIMITS: Limits = {
  cpuSeconds: 10_800,
  tickSeconds: 300,
  startupSeconds: 300,
  memoryMb: 4096,
  outputKb: 65_536,
};

/** The least that can be set. Below this much memory, Node itself does not fit. */
export const MIN_LIMITS: Limits = {
  cpuSeconds: 0.1,
  tickSeconds: 0.1,
  startupSeconds: 0.5,
  memoryMb: 128,
  outputKb: 1,
};

export const MAX_LIMIT = 1e6;

export const LIMIT_NAMES = Object.keys(DEFAULT_LIMITS) as (keyof Limits)[];

/** The same text for the same limits. */
export const limitsText = (limits: Limits) => JSON.stringify(limits, LIMIT_NAMES);

/** Those that are given, checked, and the defaults for the rest. */
export function limitsOf(given: Partial<Limits> = {}): Limits {
  const limits = { ...DEFAULT_LIMITS, ...given };
  for (const name of LIMIT_NAMES) {
    if (limits[name] >= MIN_LIMITS[name] && limits[name] <= MAX_LIMIT) continue;
    throw new InputError(
      `the limit ${name} must be a number from ${MIN_LIMITS[name]} to ${MAX_LIMIT}, not ${limits[name]}`,
    );
  }
  return limits;
}

/** Whatever goes over these goes over all of those. */
export function loosestOf(all: readonly Limits[]): Limits {
  const most = (name: keyof Limits) => Math.max(...all.map((limits) => limits[name]));
  return limitsOf(Object.fromEntries(LIMIT_NAMES.map((name) => [name, most(name)])));
}

/** A process that waits uses no CPU, so the clock ends it at this multiple of each time limit. */
export const WALL_CLOCK_FACTOR = 6;

export const MAX_PROCESSES = 64;

/** How much of a run's console output is kept. */
export const MAX_LOG_CHARACTERS = 64 * 1024;
