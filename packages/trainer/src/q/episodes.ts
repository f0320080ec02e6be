import type { Game } from "@redoubt/arenas";
import { findEncoding, Greedy, PolicyTeam, type Predictor } from "@redoubt/policy";
import { meanOf } from "@redoubt/runner";
import { type Batch, type Encoder, playChunk, rowsOf } from "@redoubt/sim-core";
import type { Learner, UpdateReport } from "../algorithm.ts";
import { type Settings, trainingSeed } from "../settings.ts";

export interface QLearner extends Learner {
  /** How many decisions it has made, which lowers its exploration. */
  decisions: number;
  /** The lowest and the highest reward so far. */
  rewardRange: [number, number];
}

export const FRESH = { updates: 0, decisions: 0, rewardRange: [0, 0] as [number, number] };

/** One choice in one row, and what came of it. The arrays are valid only during the call. */
export interface Transition {
  features: Float32Array;
  choice: number;
  reward: number;
  /** What the next row's value is worth now: 0 at an episode's end. */
  discount: number;
  /** The row of the next decision that looked best, and its actions, some of them `MASKED`. */
  nextFeatures: Float32Array;
  nextActions: Int32Array;
}

/** What holds the values: a table or a network. */
export interface Student extends Predictor {
  learn(transition: Transition): void;
}

export interface Course {
  metric: string;
  batch: Batch;
  encoder: Encoder;
}

export function openCourses(
  games: readonly Game[],
  { episodesPerUpdate, wrappers, network }: Settings,
): Course[] {
  return games.map((game) => {
    const batch = game.createBatch(episodesPerUpdate, wrappers);
    return {
      metric: game.side.metrics[0].figure,
      batch,
      encoder: findEncoding(game.side, network).createEncoder(batch.spec),
    };
  });
}

function explorationAfter(decisions: number, settings: Settings): number {
  const { explorationStart: start, explorationEnd: end, explorationDecay } = settings;
  return end + (start - end) * Math.exp(-decisions / explorationDecay);
}

/** Plays one update's episodes, ε-greedily, and hands the student each transition as it ends. */
export async function playAndLearn(
  { batch, encoder, metric }: Course,
  student: Student,
  settings: Settings,
  before: QLearner,
) {
  const { inputs, choices } = encoder;
  const agents = batch.agents.length;
  let { decisions } = before;
  let [lowest, highest] = before.rewardRange;
  let steps = 0;
  // For each seat, its latest decision, with the rewards since. The choice is -1 before the first.
  const pending: Transition[] = Array.from({ length: batch.size * agents }, () => ({
    features: new Float32Array(inputs),
    choice: -1,
    reward: 0,
    discount: 1,
    nextFeatures: new Float32Array(inputs),
    nextActions: new Int32Array(choices),
  }));

  function teach(transition: Transition): void {
    const { reward } = transition;
    lowest = Math.min(lowest, reward);
    highest = Math.max(highest, reward);
    // By the whole run's range, so that one reward has one value in any batch.
    const clipped = highest > lowest ? (2 * (reward - lowest)) / (highest - lowest) - 1 : 0;
    transition.reward = settings.rewardClipping ? clipped : reward * settings.rewardScale;
    student.learn(transition);
  }

  const greedy = new Greedy(explorationAfter(decisions, settings));
  const team = new PolicyTeam(batch, encoder, student, greedy, {
    record(seat, _tick, choice, { features, actions }) {
      const transition = pending[seat];
      const rowOf = (choice: number) => Math.floor(greedy.cells[choice] / (choices + 1));
      if (transition.choice >= 0) {
        const best = rowOf(greedy.best());
        transition.nextFeatures = features.subarray(best * inputs, (best + 1) * inputs);
        transition.nextActions = actions.subarray(best * choices, (best + 1) * choices);
        teach(transition);
      }
      transition.features.set(
        features.subarray(rowOf(choice) * inputs, (rowOf(choice) + 1) * inputs),
      );
      transition.choice = greedy.cells[choice] % (choices + 1);
      transition.reward = 0;
      transition.discount = 1;
      decisions++;
    },
  });

  function step(): void {
    batch.step();
    for (let seat = 0; seat < pending.length; seat++) {
      const transition = pending[seat];
      if (transition.choice < 0) continue;
      const slot = Math.floor(seat / agents);
      const points =
        settings.reward === "own" ? batch.ownReward(slot, seat % agents) : batch.rewards[slot];
      transition.reward += transition.discount * points;
      transition.discount *= settings.discount * batch.live[slot];
      if (seat % agents === 0) steps++;
      if (batch.live[slot] === 1) continue;
      teach(transition);
      transition.choice = -1;
    }
    greedy.exploration = explorationAfter(decisions, settings);
  }

  const chunk = {
    seed: trainingSeed(settings),
    first: before.updates * batch.size,
    count: batch.size,
  };
  const figures = await playChunk({ ...batch, step }, team, chunk);
  const column = batch.spec.figures.indexOf(metric);
  const score = meanOf(rowsOf(figures, batch.size).map((row) => row[column]));
  const report: UpdateReport = {
    steps,
    score,
    exploration: greedy.exploration,
    learningRate: settings.learningRate,
  };
  const progress = {
    updates: before.updates + 1,
    decisions,
    rewardRange: [lowest, highest] as [number, number],
  };
  return { progress, report, figures };
}
