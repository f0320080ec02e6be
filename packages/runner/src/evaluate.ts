import { Game } from "@redoubt/arenas";
import type { Bundle } from "./bundle/bundle.ts";
import { batchFor, openOnBatch } from "./play/session.ts";
import { type Contestants, chunksOf, type Run } from "./run.ts";
import type { CommandOptions } from "./sandbox/command-launch.ts";
import { type Backend, workerCount } from "./scheduler/backend.ts";
import type { JobRequest, Outcome } from "./scheduler/job.ts";
import { Scheduler } from "./scheduler/scheduler.ts";
import { ThreadBackend } from "./scheduler/threads.ts";

/** How this machine plays. None of it changes a result. */
export interface Machine extends CommandOptions {
  /** All cores by default. */
  workers?: number;
}

type EvaluationOptions = Machine &
  Pick<Contestants, "opponent"> &
  Pick<JobRequest, "onChunk" | "onGathered">;

/** Plays a bundle on a run's open side, confined, with this machine to itself. */
export async function evaluate(
  bundle: Bundle,
  run: Run,
  { onChunk, onGathered, opponent, ...machine }: EvaluationOptions = {},
): Promise<Outcome> {
  const game = await Game.of(run.match);
  const lanes = Math.min(workerCount(machine.workers), chunksOf(run, game.arena).length);
  // Starting a thread would take longer than a small run does.
  const thisThread: Backend = {
    lanes,
    open: (contestants, entered) =>
      openOnBatch(contestants, entered, batchFor(game, entered), machine),
    async [Symbol.asyncDispose]() {},
  };
  await using backend = lanes === 1 ? thisThread : new ThreadBackend(lanes, machine);
  return await new Scheduler(backend).play({
    run,
    load: () => ({ bundle, opponent }),
    onChunk,
    onGathered,
  });
}
