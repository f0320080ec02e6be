import { availableParallelism } from "node:os";
import { checkWholeNumber } from "@redoubt/sim-core";
import type { Session } from "../play/session.ts";
import type { Contestants, Run } from "../run.ts";

/** Where chunks are played: in this machine's threads, or by workers through Redis. */
export interface Backend extends AsyncDisposable {
  /** How many chunks it can play at once. It may change, and is never 0. */
  readonly lanes: number;
  /** The entry has entered the run. Throws a `SubmissionError` if a bundle does not build. */
  open(contestants: Contestants, run: Run, owner?: string): Promise<Session>;
}

const MAX_WORKERS = 256;

/** The number that was asked for, checked, or else one for each core. */
export function workerCount(workers = Math.min(availableParallelism(), MAX_WORKERS)): number {
  checkWholeNumber("workers", workers, 1, MAX_WORKERS);
  return workers;
}
