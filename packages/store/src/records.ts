import type { Failure } from "@redoubt/runner";
import type { Metric, Seed } from "@redoubt/sim-core";

export interface StoredBundle {
  hash: string;
  name: string;
  team: string;
  technique: string;
  arena: string;
  wrappers: string[];
  /** Null until it is entered in competitions. */
  submittedAt: string | null;
}

export interface StoredTrial {
  id: number;
  arena: string;
  scenarioHash: string;
  scenarioName: string;
  rulesVersion: number;
  red: string;
  seed: Seed;
  episodes: number;
  better: "higher" | "lower";
  metrics: Metric[];
  breakdowns: Record<string, string[]>;
}

export interface StoredScore {
  status: "ok";
  mean: number;
  stdev: number;
  figures: Record<string, number>;
  resampledMeans: Float64Array;
}

export type StoredRun = (StoredScore | Failure) & {
  id: number;
  bundle: string;
  isTrusted: boolean;
};

/** Only runs that agree on all five are ranked together. */
export type TrialKey = Pick<
  StoredTrial,
  "scenarioHash" | "rulesVersion" | "red" | "seed" | "episodes"
>;

/** Each text changes whenever that part of the store does. */
export interface Revision {
  standings: string;
  trainings: string;
}
