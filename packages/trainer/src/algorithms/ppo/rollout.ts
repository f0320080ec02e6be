import { Categorical, type Model } from "@redoubt/policy";
import { meanOf, stdevOf } from "@redoubt/runner";
import type { Chunk, DecisionRows } from "@redoubt/sim-core";
import type { RecipeSettings } from "../../recipe/settings.ts";
import type { Collector } from "../collector.ts";
import { estimateAdvantages, type Trajectories } from "./advantages.ts";
import type { PpoSample } from "./loss.ts";

/** Plays the chunk, keeps its decisions in `rows`, and makes a sample of each. */
export async function playRollout(
  collector: Collector,
  chunk: Chunk,
  { model, rows }: { model: Model; rows: DecisionRows },
  { discount, gaeLambda, rewardScale }: RecipeSettings,
) {
  const trajectories: Trajectories = { seats: [], ticks: [], values: [], rewards: [] };
  const samples: PpoSample[] = [];
  const latestOfSeat = new Int32Array(chunk.count * collector.batch.agents.length);
  const distribution = new Categorical();
  const played = await collector.collect(chunk, model, distribution, {
    rows,
    scale: rewardScale,
    onDecision(seat, tick, choice) {
      latestOfSeat[seat] = samples.length;
      trajectories.seats.push(seat);
      trajectories.ticks.push(tick);
      trajectories.values.push(distribution.value);
      trajectories.rewards.push(0);
      const logProbability = distribution.outputs[choice] - distribution.logTotal;
      samples.push({ choice, logProbability, advantage: Number.NaN, return: Number.NaN });
    },
    onOutcome(seat, reward) {
      trajectories.rewards[latestOfSeat[seat]] = reward;
    },
  });

  const advantages = estimateAdvantages(trajectories, discount, gaeLambda);
  const returns = advantages.map((advantage, index) => advantage + trajectories.values[index]);
  const [mean, stdev] = [meanOf(advantages), stdevOf(advantages)];
  for (let index = 0; index < samples.length; index++) {
    samples[index].advantage = (advantages[index] - mean) / (stdev + 1e-8);
    samples[index].return = returns[index];
  }
  return { ...played, samples, explainedVariance: 1 - (stdev / stdevOf(returns)) ** 2 || 0 };
}
