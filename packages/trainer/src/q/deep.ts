import {
  configureNativeBackend,
  Model,
  type NeuralPolicy,
  NotANumberError,
  type TensorFlow,
  useBackend,
} from "@redoubt/policy";
import { meanOf } from "@redoubt/runner";
import { Random, streamWords } from "@redoubt/sim-core";
import { Adam, type AdamState, initialAdam } from "../adam.ts";
import { firstNetwork, MAX_PARAMETERS } from "../first-network.ts";
import { type Settings, trainingSeed } from "../settings.ts";
import {
  FRESH,
  openCourses,
  playAndLearn,
  type QLearner,
  type Student,
  type Transition,
} from "./episodes.ts";
import { type Memories, noMemories, ReplayMemory } from "./replay-memory.ts";
import type { QAlgorithm } from "./session.ts";

interface DeepLearner extends QLearner {
  policy: NeuralPolicy;
  /** The parameters of the target network. */
  target: Float32Array;
  adam: AdamState;
  memories: Memories;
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

/** Deep Q-learning (Mnih et al., 2015), for one update: a replay memory, a target network and Huber's loss. */
class NetworkStudent implements Student {
  model: Model;
  readonly adam: Adam;
  readonly losses: number[] = [];
  private readonly target: Model;
  private readonly random: Random;

  constructor(
    private readonly tf: TensorFlow,
    { policy, target, updates }: DeepLearner,
    private readonly memory: ReplayMemory,
    private readonly settings: Settings,
  ) {
    this.model = new Model(tf, policy);
    this.target = new Model(tf, { sizes: policy.sizes, parameters: target });
    this.adam = new Adam(tf, policy.parameters, settings.learningRate, settings.maxGradientNorm);
    this.random = new Random(streamWords(trainingSeed(settings), updates, "replay", 1));
  }

  predict(features: Float32Array): Float32Array {
    return this.model.predict(features);
  }

  learn(transition: Transition): void {
    const { memory, model, random } = this;
    const { batchSize, learnEvery } = this.settings;
    memory.add(transition);
    if (memory.memories.count < batchSize || memory.memories.count % learnEvery !== 0) return;

    const { features, nextFeatures, targetsFor } = memory.gather(
      Array.from({ length: batchSize }, () => random.below(memory.length)),
    );
    const targets = targetsFor(this.target.predict(nextFeatures));
    const gradient = model.gradient(features, (outputs) => {
      const result = huberLoss(outputs, targets);
      this.losses.push(result.loss);
      return result;
    });
    this.model = new Model(this.tf, {
      sizes: model.perceptron.sizes,
      parameters: this.adam.step([gradient]),
    });
    model.dispose();
  }

  dispose(): void {
    for (const part of [this.model, this.target, this.adam]) part.dispose();
  }
}

export const deepQ: QAlgorithm<DeepLearner> = {
  title: "Deep Q",
  firstLearner({ recipe }, encoder) {
    // Its checkpoint also holds the target network and the memories.
    const policy = {
      ...firstNetwork(recipe, encoder, MAX_PARAMETERS / 2),
      exploration: recipe.scoredExploration,
    };
    const { parameters } = policy;
    return {
      ...FRESH,
      policy,
      target: parameters,
      adam: initialAdam(parameters.length),
      memories: noMemories(encoder, recipe.replaySize),
    };
  },
  async open({ recipe }, games, resources) {
    // Its steps are so small that calling the native backend costs more than it saves.
    const { backend = "wasm" } = resources;
    configureNativeBackend();
    await useBackend(backend);
    const courses = openCourses(games, recipe);
    const copiesAfter = (updates: number) =>
      Math.floor((updates * recipe.episodesPerUpdate) / recipe.targetEvery);
    return {
      backend,
      workers: 1,
      async update(before) {
        const course = courses[before.updates % courses.length];
        // An evaluation may have switched this thread to another backend.
        const tf = await useBackend(backend);
        const student = new NetworkStudent(
          tf,
          before,
          new ReplayMemory(before.memories, course.encoder),
          recipe,
        );
        try {
          await student.adam.restore(before.adam);
          const { progress, report, figures } = await playAndLearn(course, student, recipe, before);
          const { parameters } = student.model.perceptron;
          if (!parameters.every(Number.isFinite)) throw new NotANumberError("the loss turned NaN");
          const learner = {
            ...progress,
            policy: { ...before.policy, parameters },
            target:
              copiesAfter(progress.updates) > copiesAfter(before.updates)
                ? parameters
                : before.target,
            adam: await student.adam.save(),
            memories: before.memories,
          };
          const valueLoss = student.losses.length > 0 ? meanOf(student.losses) : undefined;
          return { learner, report: { ...report, valueLoss }, figures };
        } finally {
          student.dispose();
        }
      },
      close: async () => {},
    };
  },
};
