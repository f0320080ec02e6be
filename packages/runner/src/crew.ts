import type { Match } from "@redoubt/arenas";
import { type Batch, type Chunk, installedPath } from "@redoubt/sim-core";
import type { Bundle } from "./bundle/bundle.ts";
import { ChunkPlayer, type ChunkResult, type Job } from "./chunk-player.ts";
import type { Failure } from "./failure.ts";
import type { Limits } from "./limits.ts";
import { type PreparedProgram, prepareProgram } from "./program.ts";
import type { CommandOptions } from "./sandbox/command-launch.ts";
import { checkPolicyFits } from "./scored-policy.ts";

/** All that a run's chunks have in common. */
export interface Order {
  bundle: Bundle;
  match: Match;
  /** As large as the run's first chunk, under the bundle's wrappers. */
  batch: Batch;
  limits: Limits;
}

export type Played = { log: string } & ({ figures: Float64Array } | { failure: Failure });

/** Plays a run's chunks somewhere, and yields their results in order. */
export type Farm = (order: Order, chunks: readonly Chunk[]) => AsyncIterable<Played>;

/** Plays one order's chunks on this machine. */
export interface Crew<Result = Played> {
  play(chunk: Chunk): Promise<Result>;
  close(): Promise<void>;
}

/** With no threads, the crew plays on the order's own batch, one chunk at a time. */
export async function openCrew(
  { bundle, match, batch, limits }: Order,
  threads: number,
  options: CommandOptions,
): Promise<Crew> {
  const { program, locate, dispose } = await prepareProgram(bundle, limits, options);
  try {
    if ("policy" in program) checkPolicyFits(program.policy, batch.spec);
    const job = {
      scenario: match.scenario,
      red: match.opponent.name,
      wrappers: bundle.manifest.wrappers,
      batchSize: batch.size,
      program,
      limits,
    };
    const players = threads === 0 ? new ChunkPlayer(job, batch) : await startThreads(job, threads);
    return {
      async play(chunk) {
        const result = await players.play(chunk);
        if ("figures" in result) return result;
        return { log: result.log, failure: explain(result, chunk, locate) };
      },
      close: () => players.close().finally(dispose),
    };
  } catch (error) {
    dispose();
    throw error;
  }
}

export function localFarm(workers: number, options: CommandOptions): Farm {
  return async function* (order, chunks) {
    const lanes = Math.min(workers, chunks.length);
    // Starting a thread would take longer than a small run does.
    const threads = lanes === 1 ? 0 : lanes;
    const crew = await openCrew(order, threads, options);
    const start = (chunk: Chunk) => {
      const result = crew.play(chunk);
      result.catch(() => {}); // Those that are never awaited are rejected when the crew closes.
      return result;
    };
    try {
      // Only a few are under way at once, so that memory stays flat.
      const underWay = chunks.slice(0, 4 * threads).map(start);
      for (let next = underWay.length; next < chunks.length || underWay.length > 0; next++) {
        if (next < chunks.length) underWay.push(start(chunks[next]));
        yield await (underWay.shift() as Promise<Played>);
      }
    } finally {
      await crew.close();
    }
  };
}

/** New threads for each run: V8 compiles its best code for a thread's first simulator. */
async function startThreads(job: Job, threads: number): Promise<Crew<ChunkResult>> {
  const { Piscina } = await import("piscina");
  const pool = new Piscina<Chunk, ChunkResult>({
    filename: installedPath("dist/chunk-worker.js"),
    minThreads: threads,
    maxThreads: threads,
    workerData: job,
    // An idle thread must still hear from its sandbox.
    atomics: "disabled",
    // The simulator makes little garbage, and V8 would keep 48 MB of room for it in each thread.
    resourceLimits: { maxYoungGenerationSizeMb: 6 },
  });
  return { play: (chunk) => pool.run(chunk), close: () => pool.destroy() };
}

/** One line with the cause, the agent, the episode, the tick and the author's own line. */
function explain(
  { failure, report, tick }: Extract<ChunkResult, { failure: Failure }>,
  { first, count }: Chunk,
  locate: PreparedProgram["locate"],
): Failure {
  const slot = count === 1 ? 0 : report.slot;
  const isKnown = slot !== undefined && slot >= 0 && slot < count;
  const at = report.at ?? locate(report.stack ?? "")[0];
  const place = [
    report.agent,
    isKnown ? `episode ${first + slot}` : `episodes ${first} to ${first + count - 1}`,
    tick === null ? "before tick 0" : `tick ${tick}`,
    at && `at ${at}`,
  ];
  return { ...failure, message: `${failure.message} (${place.filter(Boolean).join(", ")})` };
}
