import { Categorical, type Model } from "@redoubt/policy";
import { meanOf, stdevOf } from "@redoubt/runner";
import type { Chunk, DecisionRows } from "@redoubt/sim-core";
import type { RecipeSettings } from "../../recipe/settings.ts";
import type { Collector } from "../collector.ts";
import { estimateAdvantages, type Trajectories } from "./advantages.ts";
import type { CentralCritic } from "./central-critic.ts";
import { type Demonstration, replay } from "./imitation.ts";
import type { PpoSample } from "./loss.ts";

interface Players {
  model: Model;
  rows: DecisionRows;
  critic?: CentralCritic;
  /** If given, these actions are played, and not the model's. */
  demonstration?: Demonstration;
}

/** Plays the chunk, keeps its decisions in `rows`, and makes a sample of each. */
export async function playRollout(
  collector: Collector,
  chunk: Chunk,
  { model, rows, critic, demonstration }: Players,
  { discount, gaeLambda, rewardScale }: RecipeSettings,
) {
  const trajectories: Trajectories = { seats: [], ticks: [], values: [], rewards: [] };
  const samples: PpoSample[] = [];
  const latestOfSeat = new Int32Array(chunk.count * collector.batch.agents.length);
  const distribution = new Categorical();
  const tellCritic = critic?.follow(collector.batch, collector.encoder);
  const played = await collector.collect(chunk, model, distribution, {
    rows,
    scale: rewardScale,
    demonstrate: demonstration && replay(demonstration, collector.batch.spec),
    onDecision(seat, tick, choice, _, decision) {
      tellCritic?.(seat, tick, rows, decision);
      latestOfSeat[seat] = samples.length;
      trajectories.seats.push(seat);
      trajectories.ticks.push(tick);
      trajectories.values.push(distribution.value);
      trajectories.rewards.push(0);
      const logProbability = distribution.outputs[choice] - distribution.logTotal;
      samples.push({ decision, choice, logProbability, advantage: Number.NaN, return: Number.NaN });
    },
    onOutcome(seat, reward) {
      trajectories.rewards[latestOfSeat[seat]] = reward;
    },
  });

  if (critic) trajectories.values = critic.values();
  const advantages = estimateAdvantages(trajectories, discount, gaeLambda);
  const returns = advantages.map((advantage, index) => advantage + trajectories.values[index]);
  const [mean, stdev] = [meanOf(advantages), stdevOf(advantages)];
  for (let index = 0; index < samples.length; index++) {
    samples[index].advantage = (advantages[index] - mean) / (stdev + 1e-8);
    samples[index].return = returns[index];
  }
  return { ...played, samples, explainedVariance: 1 - (stdev / stdevOf(returns)) ** 2 || 0 };
}
