import {
  evaluate,
  explainFailure,
  type Interval,
  type Machine,
  SubmissionError,
} from "@redoubt/runner";
import { appendColumns } from "@redoubt/sim-core";
import type { RunChoice } from "./choice.ts";
import { readCandidates } from "./evaluation.ts";

export interface Columns {
  /** Each episode's value of the arena's metric, in order. */
  scores: number[];
  /** Each episode's value of each figure. */
  figures: Record<string, number[]>;
  ci95: Interval;
  /** The start of the agents' console output. */
  log: string;
}

/** Scores a bundle as `redoubt evaluate` does, and stores nothing. A failure is a `SubmissionError`. */
export async function evaluateInColumns(
  reference: string,
  { workers, python, trust, ...choice }: RunChoice & Machine,
): Promise<Columns> {
  const machine = { workers, python, trust };
  const [candidate] = await readCandidates([reference], choice, machine);
  if ("refusal" in candidate)
    throw new SubmissionError(candidate.refusal.status, candidate.refusal.message);
  const figures = {};
  const outcome = await evaluate(candidate.bundle, candidate.run, {
    ...machine,
    opponent: candidate.opponent,
    onChunk: (_, rows, names) => appendColumns(figures, names, rows),
  });
  if (outcome.status !== "ok")
    throw new SubmissionError(outcome.status, explainFailure(outcome), outcome.isOpponents);
  return { scores: [...outcome.scores], figures, ci95: outcome.ci95, log: outcome.log };
}
