import { encoderFor, Model, type NeuralPolicy, type TensorFlow } from "@redoubt/policy";
import { meanOf } from "@redoubt/runner";
import {
  type Batch,
  type Chunk,
  DecisionRows,
  type Encoder,
  Random,
  rowsOf,
  type Side,
  streamWords,
} from "@redoubt/sim-core";
import type { Settings } from "../settings.ts";
import { type LossParts, type LossWeights, ppoLoss, type Target } from "./loss.ts";
import { playRollout } from "./rollout.ts";

/** Something to train on, and the figure that scores it. */
export interface Course {
  side: Side;
  createBatch(size: number): Batch;
}

export interface Collected {
  steps: number;
  score: number;
  explainedVariance: number;
}

/** One core's part of every update: it plays some of the episodes, and gives gradients from them. */
export interface Shard {
  collect(task: { policy: NeuralPolicy; course: number; chunk: Chunk }): Promise<Collected>;
  /** Call for each minibatch in turn, from 0 again for each epoch. */
  gradient(task: {
    policy: NeuralPolicy;
    minibatch: number;
    weights: LossWeights;
  }): Promise<{ gradient: Float32Array; parts: LossParts } | null>;
}

/** Passes of about this many cells stay in the processor's cache, and cap memory. */
const CELLS_PER_PASS = 2 ** 17;

export function createShard(
  tf: TensorFlow,
  courses: readonly Course[],
  episodes: number,
  settings: Settings,
): Shard {
  const tables: { batch: Batch; encoder: Encoder }[] = [];
  let decisions: DecisionRows;
  let pass: DecisionRows;
  let targets: Target[];
  let order: Int32Array;
  let random: Random;

  async function withModel<Result>(
    policy: NeuralPolicy,
    use: (model: Model) => Result | Promise<Result>,
  ) {
    const model = new Model(tf, policy);
    try {
      return await use(model);
    } finally {
      model.dispose();
    }
  }

  function shuffle(): void {
    for (let last = order.length - 1; last > 0; last--) {
      const other = random.below(last + 1);
      [order[last], order[other]] = [order[other], order[last]];
    }
  }

  function gradientOf(model: Model, chosen: Int32Array, weights: LossWeights) {
    const { sizes, parameters } = model.perceptron;
    const rowsPerPass = CELLS_PER_PASS / Math.max(...sizes);
    const gradient = new Float32Array(parameters.length);
    const parts = { policyLoss: 0, valueLoss: 0, entropy: 0, approxKl: 0, clipFraction: 0 };
    for (let next = 0; next < chosen.length; ) {
      const passTargets: Target[] = [];
      for (pass.clear(); next < chosen.length && pass.rows < rowsPerPass; next++) {
        pass.addCopy(decisions, chosen[next]);
        passTargets.push(targets[chosen[next]]);
      }
      const share = pass.count / chosen.length;
      const passGradient = model.gradient(pass.featuresFrom(0), (outputs) => {
        const result = ppoLoss(pass, passTargets, outputs, weights);
        for (const name of Object.keys(parts) as (keyof LossParts)[]) {
          parts[name] += share * result.parts[name];
        }
        return result;
      });
      for (let cell = 0; cell < gradient.length; cell++)
        gradient[cell] += share * passGradient[cell];
    }
    return { gradient, parts };
  }

  return {
    async collect({ policy, course, chunk }) {
      const { side, createBatch } = courses[course];
      if (tables[course] === undefined) {
        const batch = createBatch(episodes);
        tables[course] = { batch, encoder: encoderFor(policy, side, batch.spec) };
      }
      const { batch, encoder } = tables[course];
      decisions ??= new DecisionRows(encoder.inputs, encoder.choices);
      pass ??= new DecisionRows(encoder.inputs, encoder.choices);
      const rollout = await withModel(policy, (model) =>
        playRollout(batch, chunk, { encoder, model, decisions }, settings),
      );
      ({ targets } = rollout);
      order = new Int32Array(targets.length).map((_, index) => index);
      random = new Random(streamWords(chunk.seed, chunk.first, "minibatches", 1));
      const column = batch.spec.figures.indexOf(side.metrics[0].figure);
      const score = meanOf(rowsOf(rollout.figures, chunk.count).map((row) => row[column]));
      return { steps: rollout.steps, score, explainedVariance: rollout.explainedVariance };
    },

    async gradient({ policy, minibatch, weights }) {
      if (minibatch === 0) shuffle();
      const boundOf = (index: number) => Math.floor((index * order.length) / settings.minibatches);
      const chosen = order.subarray(boundOf(minibatch), boundOf(minibatch + 1));
      if (chosen.length === 0) return null;
      return withModel(policy, (model) => gradientOf(model, chosen, weights));
    },
  };
}
