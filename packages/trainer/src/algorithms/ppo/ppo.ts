// Proximal policy optimisation: Schulman et al. (2017), algorithm 1. Each shard is one of its actors.

import { type NeuralWeights, NotANumberError, type Policy, useBackend } from "@redoubt/policy";
import { meanOf } from "@redoubt/runner";
import { type RecipeSettings, trainingSeed } from "../../recipe/settings.ts";
import { readStartingBundle } from "../../recipe/starting-bundle.ts";
import { type AdamState, initialAdam, openAdam } from "../adam.ts";
import type { Algorithm, LearnerState, Update } from "../algorithm.ts";
import { initialCritic, initialPolicy } from "../initial-policy.ts";
import { createTeacher, type Teacher } from "./imitation.ts";
import type { LossParts } from "./loss.ts";
import { joined, type Shard } from "./shard.ts";
import { startShards } from "./shard-threads.ts";

interface PpoState extends LearnerState {
  policy: Policy<NeuralWeights>;
  /** If it is central. */
  critic?: NeuralWeights;
  adam: AdamState;
}

/** With fewer, a thread spends its time on calls to TensorFlow rather than in them. */
const MIN_EPISODES_PER_THREAD = 4;

/** The learning rate at the start of imitation, which is far less noisy than PPO. */
const IMITATION_RATE = 0.02;

const SCHEDULES: Record<RecipeSettings["schedule"], (spent: number) => number> = {
  linear: (spent) => 1 - spent,
  cosine: (spent) => (1 + Math.cos(Math.PI * spent)) / 2,
  constant: () => 1,
};

export const ppo: Algorithm<PpoState> = {
  title: "PPO",
  initialState(settings, encoder) {
    const policy = initialPolicy(settings, encoder);
    const critic = settings.critic === "central" ? initialCritic(settings, encoder) : undefined;
    const adam = initialAdam(joined(policy.parameters, critic?.parameters).length);
    return { policy, critic, adam, updates: 0 };
  },
  async open({ plan, learner: { policy, critic, updates } }, games, { workers, backend }) {
    const { recipe } = plan;
    const count = Math.min(workers, Math.ceil(recipe.episodesPerUpdate / MIN_EPISODES_PER_THREAD));
    await using cleanUp = new AsyncDisposableStack();
    const { shards, threads } = await startShards({ plan, policy, critic, count }, backend);
    cleanUp.use(threads);
    const bundle = updates < recipe.imitationUpdates && (await readStartingBundle(recipe));
    const size = Math.ceil(recipe.episodesPerUpdate / count);
    const teacher = bundle ? cleanUp.use(createTeacher(bundle, games, size)) : undefined;
    const actors = { shards, games: games.length, teacher };
    const kept = cleanUp.move();
    return {
      backend,
      workers: count,
      update: (before, spent) => ppoUpdate(actors, recipe, before, spent),
      [Symbol.asyncDispose]: () => kept.disposeAsync(),
    };
  },
};

export async function ppoUpdate(
  { shards, games, teacher }: { shards: readonly Shard[]; games: number; teacher?: Teacher },
  settings: RecipeSettings,
  before: PpoState,
  spent: number,
): Promise<Update<PpoState>> {
  const { episodesPerUpdate, epochs, minibatches, clip, valueWeight } = settings;
  let parameters = joined(before.policy.parameters, before.critic?.parameters);

  // Anneal the learning rate and the entropy bonus.
  const left = SCHEDULES[settings.schedule](spent);
  const isImitating = before.updates < settings.imitationUpdates;
  const learningRate = isImitating
    ? IMITATION_RATE * (1 - before.updates / settings.imitationUpdates)
    : left * settings.learningRate;
  const weights = { clip, valueWeight, entropyBonus: left * settings.entropyBonus, isImitating };

  // Run the old policy, and estimate the advantages.
  const seed = trainingSeed(settings);
  const firstOf = (shard: number) =>
    before.updates * episodesPerUpdate + Math.floor((shard * episodesPerUpdate) / shards.length);
  const rollouts = await Promise.all(
    shards.map(async (shard, index) => {
      const game = (before.updates * shards.length + index) % games;
      const chunk = { seed, first: firstOf(index), count: firstOf(index + 1) - firstOf(index) };
      const demonstration = isImitating ? await teacher?.demonstrate(game, chunk) : undefined;
      return shard.collect({ parameters, game, chunk, demonstration });
    }),
  );

  // Optimise the surrogate, for some epochs of minibatches.
  using adam = await openAdam(await useBackend("wasm"), parameters, before.adam, {
    ...settings,
    learningRate,
  });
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
  const { length } = before.policy.parameters;
  const policy = { ...before.policy, parameters: parameters.slice(0, length) };
  const critic = before.critic && { ...before.critic, parameters: parameters.slice(length) };
  const steps = rollouts.reduce((sum, { report }) => sum + report.steps, 0);
  return {
    state: { policy, critic, adam: await adam.save(), updates: before.updates + 1 },
    report: { ...meansOf(rollouts.map(({ report }) => report)), steps, ...parts, learningRate },
    episodes: rollouts.flatMap(({ episodes }) => episodes),
  };
}

function meansOf<Name extends string>(rows: readonly Record<Name, number>[]): Record<Name, number> {
  const names = Object.keys(rows[0]) as Name[];
  const means = names.map((name) => [name, meanOf(rows.map((row) => row[name]))]);
  return Object.fromEntries(means);
}
