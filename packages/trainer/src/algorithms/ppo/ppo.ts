// Proximal policy optimisation: Schulman et al. (2017), algorithm 1. Each shard is one of its actors.

import { type NeuralWeights, NotANumberError, type Policy, useBackend } from "@redoubt/policy";
import { meanOf } from "@redoubt/runner";
import { type RecipeSettings, trainingSeed } from "../../recipe/settings.ts";
import { type AdamState, initialAdam, openAdam } from "../adam.ts";
import type { Algorithm, LearnerState, Update } from "../algorithm.ts";
import { initialPolicy } from "../initial-policy.ts";
import type { LossParts } from "./loss.ts";
import type { Shard } from "./shard.ts";
import { startShards } from "./shard-threads.ts";

interface PpoState extends LearnerState {
  policy: Policy<NeuralWeights>;
  adam: AdamState;
}

/** With fewer, a thread spends its time on calls to TensorFlow rather than in them. */
const MIN_EPISODES_PER_THREAD = 4;

const SCHEDULES: Record<RecipeSettings["schedule"], (spent: number) => number> = {
  linear: (spent) => 1 - spent,
  cosine: (spent) => (1 + Math.cos(Math.PI * spent)) / 2,
  constant: () => 1,
};

export const ppo: Algorithm<PpoState> = {
  title: "PPO",
  initialState(settings, encoder) {
    const policy = initialPolicy(settings, encoder);
    return { policy, adam: initialAdam(policy.parameters.length), updates: 0 };
  },
  async open({ plan, learner: { policy } }, games, { workers, backend }) {
    const { recipe } = plan;
    const count = Math.min(workers, Math.ceil(recipe.episodesPerUpdate / MIN_EPISODES_PER_THREAD));
    const { shards, threads } = await startShards({ plan, policy, count }, backend);
    return {
      backend,
      workers: count,
      update: (before, spent) => ppoUpdate({ shards, games: games.length }, recipe, before, spent),
      [Symbol.asyncDispose]: () => threads.disposeAsync(),
    };
  },
};

export async function ppoUpdate(
  { shards, games }: { shards: readonly Shard[]; games: number },
  settings: RecipeSettings,
  before: PpoState,
  spent: number,
): Promise<Update<PpoState>> {
  const { episodesPerUpdate, epochs, minibatches, clip, valueWeight } = settings;
  let { parameters } = before.policy;

  // Anneal the learning rate and the entropy bonus.
  const left = SCHEDULES[settings.schedule](spent);
  const learningRate = left * settings.learningRate;
  const weights = { clip, valueWeight, entropyBonus: left * settings.entropyBonus };

  // Run the old policy, and estimate the advantages.
  const seed = trainingSeed(settings);
  const firstOf = (shard: number) =>
    before.updates * episodesPerUpdate + Math.floor((shard * episodesPerUpdate) / shards.length);
  const rollouts = await Promise.all(
    shards.map((shard, index) => {
      const game = (before.updates * shards.length + index) % games;
      const chunk = { seed, first: firstOf(index), count: firstOf(index + 1) - firstOf(index) };
      return shard.collect({ parameters, game, chunk });
    }),
  );

  // Optimise the surrogate, for some epochs of minibatches.
  using adam = await openAdam(await useBackend("wasm"), before, { ...settings, learningRate });
  const losses: LossParts[] = [];
  for (let step = 0; step < epochs * minibatches; step++) {
    const task = { parameters, minibatch: step % minibatches, weights };
    const all = await Promise.all(shards.map((shard) => shard.gradient(task)));
    const results = all.filter((result) => result !== null);
    losses.push(...results.map(({ parts }) => parts));
    if (results.length > 0) parameters = adam.step(results.map(({ gradient }) => gradient));
  }

  const parts = meansOf(losses);
  if (!Object.values(parts).every(Number.isFinite) || !parameters.every(Number.isFinite))
    throw new NotANumberError("the loss turned NaN");
  const policy = { ...before.policy, parameters };
  const steps = rollouts.reduce((sum, { report }) => sum + report.steps, 0);
  return {
    state: { policy, adam: await adam.save(), updates: before.updates + 1 },
    report: { ...meansOf(rollouts.map(({ report }) => report)), steps, ...parts, learningRate },
    episodes: rollouts.flatMap(({ episodes }) => episodes),
  };
}

function meansOf<Name extends string>(rows: readonly Record<Name, number>[]): Record<Name, number> {
  const names = Object.keys(rows[0]) as Name[];
  const means = names.map((name) => [name, meanOf(rows.map((row) => row[name]))]);
  return Object.fromEntries(means);
}
