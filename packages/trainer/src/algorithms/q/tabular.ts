// One-step Q-learning: Watkins (1989), as in Sutton and Barto (2018), section 6.5.

import { NotANumberError, type Policy, type QTable, QTableModel } from "@redoubt/policy";
import { InputError, MASKED } from "@redoubt/sim-core";
import type { Algorithm } from "../algorithm.ts";
import { Collector } from "../collector.ts";
import { MAX_PARAMETERS } from "../initial-policy.ts";
import { playEpsilonGreedy, type QState, type Transition, UNTRAINED } from "./transitions.ts";

export const tabularQ: Algorithm<QState & { policy: Policy<QTable> }> = {
  title: "Tabular Q",
  initialState({ network, scoredExploration: exploration }, { stateInputs, choices }) {
    if (stateInputs === undefined)
      throw new InputError(`${network} has no states for a table; use another algorithm`);
    const none = new Float32Array(0);
    const table: QTable = { shape: [stateInputs, choices], states: none, values: none };
    return { ...UNTRAINED, policy: { network, exploration, ...table } };
  },
  async open({ plan: { recipe }, learner: { policy } }, games) {
    const collectors = games.map((game) => new Collector(game, recipe));
    const model = new QTableModel(policy);
    const mostStates = MAX_PARAMETERS / (policy.shape[0] + policy.shape[1]);
    const loss = { sum: 0, count: 0 };

    /** Q(s, a) ← Q(s, a) + α [r + γ max Q(s′, a′) − Q(s, a)] */
    function learn({ features, choice, reward, discount, nextFeatures, nextActions }: Transition) {
      const values = model.find(features) ?? (model.rows.size < mostStates && model.add(features));
      if (!values) return;
      const next = discount > 0 ? model.find(nextFeatures) : undefined;
      let best = next ? -Infinity : 0;
      for (let index = 0; next && index < next.length; index++)
        if (nextActions[index] !== MASKED && next[index] > best) best = next[index];
      const error = reward + discount * best - values[choice];
      values[choice] += recipe.learningRate * error;
      loss.sum += (error * error) / 2;
      loss.count++;
    }

    return {
      backend: "none",
      workers: 1,
      async update(before) {
        loss.sum = loss.count = 0;
        const played = await playEpsilonGreedy(collectors, { model, learn }, recipe, before);
        if (!Number.isFinite(Math.fround(loss.sum)))
          throw new NotANumberError("the loss turned NaN");
        return {
          state: { ...played.progress, policy: { ...policy, ...model.toWeights() } },
          report: { ...played.report, valueLoss: loss.sum / Math.max(1, loss.count) },
          episodes: played.episodes,
        };
      },
      async [Symbol.asyncDispose]() {},
    };
  },
};
