import { availableParallelism } from "node:os";
import type { Match } from "@redoubt/arenas";
import { type Chunk, checkWholeNumber, InputError, inField, type Seed } from "@redoubt/sim-core";
import type { Bundle } from "./bundle/bundle.ts";
import { MANIFEST } from "./bundle/manifest.ts";
import { type Farm, localFarm, type Order } from "./crew.ts";
import { type Failure, failureOf, invalidUnless, SubmissionError } from "./failure.ts";
import { DEFAULT_LIMITS, type Limits, MAX_LOG_CHARACTERS, MIN_LIMITS } from "./limits.ts";
import type { CommandOptions } from "./sandbox/command-launch.ts";
import { type Success, Tally } from "./tally.ts";

/** Whatever the number of workers, since a module starts each chunk afresh. */
export const chunkEpisodesOf = ({ arena }: Match) => arena.chunkEpisodes ?? 100;
export const MAX_EPISODES = 1_000_000;
export const MAX_WORKERS = 256;

/** What a run is played on. Only runs on the same trial can be compared. */
export interface Trial {
  match: Match;
  seed: Seed;
  episodes: number;
}

export interface RunOptions extends CommandOptions {
  /** All cores by default. */
  workers?: number;
  /** Plays the chunks elsewhere, in place of this machine's workers. */
  farm?: Farm;
  limits?: Partial<Limits>;
  /** Called in order, with a row of figures for each episode of a chunk. */
  onChunk?(chunk: Chunk, figures: Float64Array, names: readonly string[]): void;
}

export type Outcome = (Success | Failure) & {
  seconds: number;
  /** The start of the agents' console output. */
  log: string;
  /** Whether it ran outside the sandbox. */
  isTrusted: boolean;
};

/** Throws an `InputError` for a trial or options that no bundle could be played with. */
export function checkRun(
  { episodes }: Pick<Trial, "episodes">,
  { workers = 1, limits = {} }: RunOptions,
): void {
  checkWholeNumber("episodes", episodes, 1, MAX_EPISODES);
  checkWholeNumber("workers", workers, 1, MAX_WORKERS);
  for (const [name, least] of Object.entries(MIN_LIMITS)) {
    const value = limits[name as keyof Limits] ?? least;
    if (!(value >= least && value <= 1e6)) {
      throw new InputError(
        `the limit ${name} must be a number from ${least} to 1000000, not ${value}`,
      );
    }
  }
}

/** Plays a bundle, confined. Its own failure is an outcome; anything else that goes wrong is thrown. */
export async function evaluate(
  bundle: Bundle,
  trial: Trial,
  options: RunOptions = {},
): Promise<Outcome> {
  checkRun(trial, options);
  const started = performance.now();
  const log = { text: "" };
  const result = await play(bundle, trial, options, log).catch(failureOf);
  return {
    ...result,
    seconds: (performance.now() - started) / 1000,
    log: log.text,
    isTrusted: "command" in bundle.manifest && options.trust === true,
  };
}

/** Refuses a bundle that is for another arena, or asks for wrappers that there are not. */
export function checkFit({ manifest }: Bundle, match: Match): void {
  if (manifest.arena !== match.arena.name) {
    const problem = `is "${manifest.arena}", but ${match.scenario.name} is a scenario of "${match.arena.name}"`;
    throw new SubmissionError("invalid", `${MANIFEST}: arena: ${problem}`);
  }
  invalidUnless(() => inField(MANIFEST, "wrappers", () => match.namedWrappers(manifest.wrappers)));
}

export function chunksOf({ match, seed, episodes }: Trial): Chunk[] {
  const size = chunkEpisodesOf(match);
  return Array.from({ length: Math.ceil(episodes / size) }, (_, index) => {
    const first = index * size;
    return { seed, first, count: Math.min(size, episodes - first) };
  });
}

export function orderFor(
  bundle: Bundle,
  { match, episodes }: Omit<Trial, "seed">,
  { limits }: RunOptions,
): Order {
  checkFit(bundle, match);
  const batch = match.createBatch(
    Math.min(chunkEpisodesOf(match), episodes),
    bundle.manifest.wrappers,
  );
  return { bundle, match, batch, limits: { ...DEFAULT_LIMITS, ...limits } };
}

async function play(
  bundle: Bundle,
  trial: Trial,
  options: RunOptions,
  log: { text: string },
): Promise<Success> {
  const order = orderFor(bundle, trial, options);
  const { spec } = order.batch;
  const tally = new Tally(spec, trial.match.arena.metric.figure, trial.episodes);
  const farm = options.farm ?? localFarm(options.workers ?? availableParallelism(), options);
  const chunks = chunksOf(trial);
  let index = 0;
  for await (const played of farm(order, chunks)) {
    const chunk = chunks[index++];
    log.text += played.log.slice(0, MAX_LOG_CHARACTERS - log.text.length);
    if ("failure" in played)
      throw new SubmissionError(played.failure.status, played.failure.message);
    tally.add(chunk, played.figures);
    options.onChunk?.(chunk, played.figures, spec.figures);
  }
  return tally.summary();
}
