import type { Game } from "@redoubt/arenas";
import type { DifferentiableModel } from "@redoubt/policy";
import { type Chunk, DecisionRows, Random, streamWords } from "@redoubt/sim-core";
import type { RecipeSettings } from "../../recipe/settings.ts";
import { Collector } from "../collector.ts";
import { type LossParts, type LossWeights, noLoss, type PpoSample, ppoLoss } from "./loss.ts";
import { playRollout } from "./rollout.ts";

/** Passes of about this many cells stay in the processor's cache, and cap memory. */
const CELLS_PER_PASS = 2 ** 18;

export type Shard = ReturnType<typeof createShard>;

/** One core's part of every update: it plays up to `size` episodes, and gives gradients from them. */
export function createShard(
  model: DifferentiableModel,
  games: readonly Game[],
  size: number,
  settings: RecipeSettings,
) {
  const collectors: Collector[] = [];
  let rows: DecisionRows;
  let pass: DecisionRows;
  let samples: PpoSample[];
  let order: Int32Array;
  let random: Random;

  function shuffle(): void {
    for (let last = order.length - 1; last > 0; last--) {
      const other = random.below(last + 1);
      [order[last], order[other]] = [order[other], order[last]];
    }
  }

  function gradientOf(chosen: Int32Array, weights: LossWeights) {
    const rowsPerPass = CELLS_PER_PASS / model.width;
    const gradient = new Float32Array(model.parameters.length);
    const parts = noLoss();
    for (let next = 0; next < chosen.length; ) {
      const passSamples: PpoSample[] = [];
      for (pass.clear(); next < chosen.length && pass.rows < rowsPerPass; next++) {
        pass.addCopy(rows, chosen[next]);
        passSamples.push(samples[chosen[next]]);
      }
      const share = pass.count / chosen.length;
      const ofPass = model.gradient(pass, (outputs) => {
        const result = ppoLoss(pass, passSamples, outputs, weights);
        for (const name of Object.keys(parts) as (keyof LossParts)[])
          parts[name] += share * result.parts[name];
        return result;
      });
      for (let cell = 0; cell < gradient.length; cell++) gradient[cell] += share * ofPass[cell];
    }
    return { gradient, parts };
  }

  return {
    async collect(task: { parameters: Float32Array; game: number; chunk: Chunk }) {
      const { game, chunk } = task;
      collectors[game] ??= new Collector(games[game], settings, size);
      const { inputs, choices } = collectors[game].encoder;
      rows ??= new DecisionRows(inputs, choices);
      pass ??= new DecisionRows(inputs, choices);
      model.parameters = task.parameters;
      const rollout = await playRollout(collectors[game], chunk, { model, rows }, settings);
      ({ samples } = rollout);
      order = new Int32Array(samples.length).map((_, index) => index);
      random = new Random(streamWords(chunk.seed, chunk.first, "minibatches", 1));
      const { episodes, steps, score, explainedVariance } = rollout;
      return { episodes, report: { steps, score, explainedVariance } };
    },

    /** Call for each minibatch in turn, from 0 again for each epoch. Null if it is empty. */
    async gradient(task: { parameters: Float32Array; minibatch: number; weights: LossWeights }) {
      const { minibatch, weights } = task;
      if (minibatch === 0) shuffle();
      const boundOf = (index: number) => Math.floor((index * order.length) / settings.minibatches);
      const chosen = order.subarray(boundOf(minibatch), boundOf(minibatch + 1));
      model.parameters = task.parameters;
      return chosen.length === 0 ? null : gradientOf(chosen, weights);
    },
  };
}
