import { type NeuralPolicy, NotANumberError, type TensorFlow } from "@redoubt/policy";
import { meanOf } from "@redoubt/runner";
import { Adam, type AdamState } from "../adam.ts";
import type { Learner } from "../algorithm.ts";
import { type Settings, trainingSeed } from "../settings.ts";
import type { LossParts } from "./loss.ts";
import type { Collected, Shard } from "./shard.ts";

export interface PpoLearner extends Learner {
  policy: NeuralPolicy;
  adam: AdamState;
}

type UpdateReport = Collected & LossParts & { learningRate: number };

/** What is left of the learning rate and of the entropy bonus, with this share of the budget spent. */
const SCHEDULES: Record<Settings["schedule"], (spent: number) => number> = {
  linear: (spent) => 1 - spent,
  cosine: (spent) => (1 + Math.cos(Math.PI * spent)) / 2,
  constant: () => 1,
};

/** One round of PPO: play new episodes, then take a step for each minibatch of their decisions. */
export async function ppoUpdate(
  tf: TensorFlow,
  { shards, courses }: { shards: readonly Shard[]; courses: number },
  settings: Settings,
  before: PpoLearner,
  spent: number,
): Promise<{ learner: PpoLearner; report: UpdateReport }> {
  const { episodesPerUpdate, epochs, minibatches, clip, valueWeight } = settings;
  const left = SCHEDULES[settings.schedule](spent);
  const learningRate = left * settings.learningRate;
  const weights = { clip, valueWeight, entropyBonus: left * settings.entropyBonus };
  let { policy } = before;

  const seed = trainingSeed(settings);
  const firstOf = (shard: number) =>
    before.updates * episodesPerUpdate + Math.floor((shard * episodesPerUpdate) / shards.length);
  const collected = await Promise.all(
    shards.map((shard, index) =>
      shard.collect({
        policy,
        course: (before.updates * shards.length + index) % courses,
        chunk: { seed, first: firstOf(index), count: firstOf(index + 1) - firstOf(index) },
      }),
    ),
  );

  const adam = new Adam(tf, policy.parameters, learningRate, settings.maxGradientNorm);
  try {
    await adam.restore(before.adam);
    const losses: LossParts[] = [];
    for (let step = 0; step < epochs * minibatches; step++) {
      const task = { policy, minibatch: step % minibatches, weights };
      const answers = await Promise.all(shards.map((shard) => shard.gradient(task)));
      const results = answers.filter((answer) => answer !== null);
      if (results.length === 0) continue;
      losses.push(...results.map(({ parts }) => parts));
      policy = { ...policy, parameters: adam.step(results.map(({ gradient }) => gradient)) };
    }
    const parts = meansOf(losses);
    if (!Object.values(parts).every(Number.isFinite) || !policy.parameters.every(Number.isFinite)) {
      throw new NotANumberError("the loss turned NaN");
    }
    const steps = collected.reduce((sum, { steps }) => sum + steps, 0);
    return {
      learner: { policy, adam: await adam.save(), updates: before.updates + 1 },
      report: { ...meansOf(collected), steps, ...parts, learningRate },
    };
  } finally {
    adam.dispose();
  }
}

function meansOf<Name extends string>(rows: readonly Record<Name, number>[]): Record<Name, number> {
  const names = Object.keys(rows[0]) as Name[];
  const means = names.map((name) => [name, meanOf(rows.map((row) => row[name]))]);
  return Object.fromEntries(means);
}
