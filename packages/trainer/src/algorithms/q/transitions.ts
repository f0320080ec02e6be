import { EpsilonGreedy, type Model } from "@redoubt/policy";
import { type RecipeSettings, trainingSeed } from "../../recipe/settings.ts";
import type { LearnerState } from "../algorithm.ts";
import type { Collector } from "../collector.ts";

export interface QState extends LearnerState {
  /** How many decisions it has made, which lowers ε. */
  decisions: number;
  /** The lowest and the highest reward so far. */
  rewardRange: number[];
}

export const UNTRAINED = { updates: 0, decisions: 0, rewardRange: [0, 0] };

/** (s, a, r, s′), where a state is one row of a decision. The arrays are valid only during the call. */
export interface Transition {
  features: Float32Array;
  choice: number;
  reward: number;
  /** γ for each tick that it took. At an episode's end it is 0, and the next state means nothing. */
  discount: number;
  /** The row of the next decision that looked best, and its actions, some of them `MASKED`. */
  nextFeatures: Float32Array;
  nextActions: Int32Array;
}

/** Plays one update's episodes ε-greedily, in the games by turns, and learns from each transition as it ends. */
export async function playEpsilonGreedy(
  collectors: readonly Collector[],
  { model, learn }: { model: Model; learn(transition: Transition): void },
  settings: RecipeSettings,
  before: QState,
) {
  const { explorationStart: start, explorationEnd: end, explorationDecay } = settings;
  const collector = collectors[before.updates % collectors.length];
  const { inputs, choices } = collector.encoder;
  const { size, agents } = collector.batch;
  let { decisions } = before;
  let [lowest, highest] = before.rewardRange;
  const epsilon = () => end + (start - end) * Math.exp(-decisions / explorationDecay);
  const greedy = new EpsilonGreedy(epsilon());
  const rowOf = (choice: number) => Math.floor(greedy.cells[choice] / (choices + 1));
  const latestOfSeat: Transition[] = Array.from({ length: size * agents.length }, () => ({
    features: new Float32Array(inputs),
    choice: 0,
    reward: 0,
    discount: 0,
    nextFeatures: new Float32Array(inputs),
    nextActions: new Int32Array(choices),
  }));

  const chunk = { seed: trainingSeed(settings), first: before.updates * size, count: size };
  const { episodes, steps, score } = await collector.collect(chunk, model, greedy, {
    onDecision(seat, _tick, choice, { features }) {
      const row = rowOf(choice);
      latestOfSeat[seat].features.set(features.subarray(row * inputs, (row + 1) * inputs));
      latestOfSeat[seat].choice = greedy.cells[choice] % (choices + 1);
      decisions++;
    },
    onOutcome(seat, reward, discount, next) {
      const transition = latestOfSeat[seat];
      lowest = Math.min(lowest, reward);
      highest = Math.max(highest, reward);
      // By the whole training's range, so that one reward has one value in any batch.
      const clipped = highest > lowest ? (2 * (reward - lowest)) / (highest - lowest) - 1 : 0;
      transition.reward = settings.rewardClipping ? clipped : reward * settings.rewardScale;
      transition.discount = discount;
      if (next) {
        const row = rowOf(greedy.argmax());
        transition.nextFeatures = next.features.subarray(row * inputs, (row + 1) * inputs);
        transition.nextActions = next.actions.subarray(row * choices, (row + 1) * choices);
      }
      learn(transition);
    },
    onStep() {
      greedy.epsilon = epsilon();
    },
  });
  return {
    progress: { updates: before.updates + 1, decisions, rewardRange: [lowest, highest] },
    report: { steps, score, exploration: greedy.epsilon, learningRate: settings.learningRate },
    episodes,
  };
}
