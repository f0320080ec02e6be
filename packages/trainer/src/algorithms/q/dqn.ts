// Deep Q-learning with experience replay: Mnih et al. (2015), algorithm 1.

import type { NeuralWeights, Policy, TensorBackend } from "@redoubt/policy";
import { configureNativeBackend, NotANumberError, openModel, useBackend } from "@redoubt/policy";
import { meanOf } from "@redoubt/runner";
import { Random, streamWords } from "@redoubt/sim-core";
import { type RecipeSettings, trainingSeed } from "../../recipe/settings.ts";
import { type AdamState, initialAdam, openAdam } from "../adam.ts";
import type { Algorithm, Update } from "../algorithm.ts";
import { Collector } from "../collector.ts";
import { initialPolicy, MAX_PARAMETERS } from "../initial-policy.ts";
import { emptyReplay, type ReplayContents, ReplayMemory } from "./replay-memory.ts";
import { playEpsilonGreedy, type QState, type Transition, UNTRAINED } from "./transitions.ts";

interface DqnState extends QState {
  policy: Policy<NeuralWeights>;
  /** The parameters of the target network. */
  target: Float32Array;
  adam: AdamState;
  memories: ReplayContents;
}

export const dqn: Algorithm<DqnState> = {
  title: "Deep Q",
  initialState(settings, encoder) {
    // Its checkpoint also holds the target network and the replay memory.
    const policy = initialPolicy(settings, encoder, MAX_PARAMETERS / 2);
    return {
      ...UNTRAINED,
      policy: { ...policy, exploration: settings.scoredExploration },
      target: policy.parameters,
      adam: initialAdam(policy.parameters.length),
      memories: emptyReplay(encoder, settings.replaySize),
    };
  },
  async open({ plan: { recipe } }, games, { backend }) {
    configureNativeBackend();
    await useBackend(backend);
    const collectors = games.map((game) => new Collector(game, recipe));
    return {
      backend,
      workers: 1,
      update: (before) => dqnUpdate(collectors, backend, recipe, before),
      async [Symbol.asyncDispose]() {},
    };
  },
};

async function dqnUpdate(
  collectors: readonly Collector[],
  backend: TensorBackend,
  settings: RecipeSettings,
  before: DqnState,
): Promise<Update<DqnState>> {
  const { batchSize, learnEvery, targetEvery, episodesPerUpdate } = settings;
  const { memories } = before;
  using model = await openModel(before.policy, backend);
  using targetModel = await openModel({ ...before.policy, parameters: before.target }, backend);
  using adam = await openAdam(await useBackend(backend), model.parameters, before.adam, settings);
  const replay = new ReplayMemory(memories, collectors[0].encoder);
  const random = new Random(streamWords(trainingSeed(settings), before.updates, "replay", 1));
  const losses: number[] = [];

  function learn(transition: Transition): void {
    replay.add(transition);
    if (memories.count < batchSize || memories.count % learnEvery !== 0) return;
    // Sample a minibatch, set y = r + γ max Q̂(s′, a′), and descend on the error of Q(s, a).
    const minibatch = replay.sample(batchSize, random);
    const targets = minibatch.targetsFor(targetModel.forward(minibatch.nextStates));
    const gradient = model.gradient(minibatch.states, (outputs) => {
      const result = huberLoss(outputs, targets);
      losses.push(result.loss);
      return result;
    });
    model.parameters = adam.step([gradient]);
  }

  const played = await playEpsilonGreedy(collectors, { model, learn }, settings, before);
  const { parameters } = model;
  if (!parameters.every(Number.isFinite)) throw new NotANumberError("the loss turned NaN");

  // Every so many episodes, reset Q̂ = Q.
  const resetsBy = (updates: number) => Math.floor((updates * episodesPerUpdate) / targetEvery);
  const target =
    resetsBy(before.updates + 1) > resetsBy(before.updates) ? parameters : before.target;
  const policy = { ...before.policy, parameters };
  return {
    state: { ...played.progress, policy, target, adam: await adam.save(), memories },
    report: { ...played.report, valueLoss: losses.length > 0 ? meanOf(losses) : undefined },
    episodes: played.episodes,
  };
}

/** The mean Huber loss of the chosen outputs, and its derivative by each output. */
function huberLoss(outputs: Float32Array, targets: readonly { cell: number; value: number }[]) {
  const gradient = new Float32Array(outputs.length);
  let loss = 0;
  for (const { cell, value } of targets) {
    const error = outputs[cell] - value;
    const slope = Math.max(-1, Math.min(1, error));
    loss += (slope * (error - slope / 2)) / targets.length;
    gradient[cell] = slope / targets.length;
  }
  return { loss, gradient };
}
