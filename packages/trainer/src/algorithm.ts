import type { Game } from "@redoubt/arenas";
import type { Backend, Policy } from "@redoubt/policy";
import type { Encoder } from "@redoubt/sim-core";
import type { Metrics } from "./metrics.ts";
import type { Plan } from "./recipe.ts";

/** All that an update depends on, so a run that resumes from it goes on exactly as it would have. */
export interface Learner {
  policy: Policy;
  updates: number;
}

export type UpdateReport = Pick<Metrics, "steps" | "score"> & Partial<Metrics>;

export interface Resources {
  /** By default, whichever suits the algorithm. */
  backend?: Backend;
  workers: number;
}

/** An algorithm at work. */
export interface Session<State extends Learner = Learner> {
  /** A table needs none. */
  backend: Backend | "none";
  workers: number;
  /** Plays `episodesPerUpdate` episodes and learns from them. `spent` is the share of the budget that is gone. */
  update(before: State, spent: number): Promise<{ learner: State; report: UpdateReport }>;
  close(): Promise<void>;
}

export interface Algorithm<State extends Learner = Learner> {
  title: string;
  firstLearner(plan: Plan, encoder: Encoder): State;
  open(plan: Plan, games: readonly Game[], resources: Resources): Promise<Session<State>>;
}
