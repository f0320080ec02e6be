import { type Model, PolicyTeam, Softmax } from "@redoubt/policy";
import { meanOf, stdevOf } from "@redoubt/runner";
import {
  type Batch,
  type Chunk,
  type DecisionRows,
  type Encoder,
  playChunk,
} from "@redoubt/sim-core";
import type { Settings } from "../settings.ts";
import { type Experience, estimateAdvantages } from "./advantages.ts";
import type { Target } from "./loss.ts";

export interface Rollout {
  /** One for each decision. */
  targets: Target[];
  /** One row for each episode. */
  figures: Float64Array;
  steps: number;
  /** How much of the returns' variance the values foresaw. */
  explainedVariance: number;
}

/** Plays whole episodes exactly as a scored policy does, and keeps its decisions in `decisions`. */
export async function playRollout(
  batch: Batch,
  chunk: Chunk,
  { encoder, model, decisions }: { encoder: Encoder; model: Model; decisions: DecisionRows },
  { discount, gaeLambda, reward, rewardScale }: Settings,
): Promise<Rollout> {
  const agents = batch.agents.length;
  const experience: Experience = { seats: [], ticks: [], values: [], rewards: [] };
  const targets: Target[] = [];
  // For each seat: its latest decision, and what a point is now worth to that decision.
  const latest = new Int32Array(chunk.count * agents).fill(-1);
  const worth = new Float64Array(latest.length);
  const wasLive = new Uint8Array(batch.size);
  let steps = 0;

  decisions.clear();
  const answer = new Softmax();
  const team = new PolicyTeam(batch, encoder, model, answer, {
    decisions,
    record(seat, tick, choice) {
      const { logOdds, value } = answer;
      latest[seat] = targets.length;
      worth[seat] = rewardScale;
      experience.seats.push(seat);
      experience.ticks.push(tick);
      experience.values.push(value);
      experience.rewards.push(0);
      targets.push({ choice, logOdds: logOdds[choice], advantage: Number.NaN, return: Number.NaN });
    },
  });

  function step(): void {
    wasLive.set(batch.live);
    batch.step();
    for (let slot = 0; slot < chunk.count; slot++) {
      if (wasLive[slot] === 0) continue;
      steps++;
      for (let agent = 0, seat = slot * agents; agent < agents; agent++, seat++) {
        if (latest[seat] < 0) continue;
        const points = reward === "own" ? batch.ownReward(slot, agent) : batch.rewards[slot];
        experience.rewards[latest[seat]] += worth[seat] * points;
        worth[seat] *= discount;
      }
    }
  }

  const figures = await playChunk({ ...batch, step }, team, chunk);
  const advantages = estimateAdvantages(experience, discount, gaeLambda);
  const returns = advantages.map((advantage, index) => advantage + experience.values[index]);
  const [mean, stdev] = [meanOf(advantages), stdevOf(advantages)];
  for (let index = 0; index < targets.length; index++) {
    targets[index].advantage = (advantages[index] - mean) / (stdev + 1e-8);
    targets[index].return = returns[index];
  }
  return { targets, figures, steps, explainedVariance: 1 - (stdev / stdevOf(returns)) ** 2 || 0 };
}
