import type { Game } from "@redoubt/arenas";
import type { Algorithm, Resources, Session, UpdateReport } from "../algorithm.ts";
import type { Plan } from "../recipe.ts";
import type { QLearner } from "./episodes.ts";

/** A Q-learner also tells each episode's figures, from which the honeytoken report is made. */
export interface QSession<State extends QLearner> extends Session<State> {
  update(before: State): Promise<{ learner: State; report: UpdateReport; figures: Float64Array }>;
}

export interface QAlgorithm<State extends QLearner = QLearner> extends Algorithm<State> {
  open(plan: Plan, games: readonly Game[], resources: Resources): Promise<QSession<State>>;
}
