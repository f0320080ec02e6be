import type { Game } from "@redoubt/arenas";
import type { Policy, TensorBackend } from "@redoubt/policy";
import type { Encoder } from "@redoubt/sim-core";
import type { UpdateMetrics } from "../output/metrics.ts";
import type { TrainingPlan } from "../recipe/plan.ts";
import type { RecipeSettings } from "../recipe/settings.ts";

/** All that an update depends on, so training that resumes from it goes on exactly as it would have. */
export interface LearnerState {
  policy: Policy;
  updates: number;
}

export interface Update<State> {
  state: State;
  report: Pick<UpdateMetrics, "steps" | "score"> & Partial<UpdateMetrics>;
  /** The figures of each episode that it played. */
  episodes: Float64Array[];
}

/** An algorithm at work. */
export interface Learner<State = LearnerState> extends AsyncDisposable {
  /** A table needs none. */
  backend: TensorBackend | "none";
  workers: number;
  /** Plays `episodesPerUpdate` episodes and learns from them. `spent` is the share of the budget that is gone. */
  update(before: State, spent: number): Promise<Update<State>>;
}

export interface Algorithm<State = LearnerState> {
  title: string;
  initialState(settings: RecipeSettings, encoder: Encoder): State;
  open(
    start: { plan: TrainingPlan; learner: State },
    games: readonly Game[],
    resources: { backend: TensorBackend; workers: number },
  ): Promise<Learner<State>>;
}
