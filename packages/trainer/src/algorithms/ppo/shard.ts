import type { Game } from "@redoubt/arenas";
import type { DifferentiableModel } from "@redoubt/policy";
import { type Chunk, DecisionRows, Random, streamWords } from "@redoubt/sim-core";
import type { RecipeSettings } from "../../recipe/settings.ts";
import { Collector } from "../collector.ts";
import { CentralCritic } from "./central-critic.ts";
import type { Demonstration } from "./imitation.ts";
import {
  type Loss,
  type LossParts,
  type LossWeights,
  noLoss,
  type PpoSample,
  ppoLoss,
  valueLoss,
} from "./loss.ts";
import { playRollout } from "./rollout.ts";

/** Passes of about this many cells stay in the processor's cache, and cap memory. */
const CELLS_PER_PASS = 2 ** 18;

/** Neighbouring decisions teach a central critic nearly the same, so it learns from only some. */
const CRITIC_SHARE = 0.5;

export type Shard = ReturnType<typeof createShard>;

/** The policy's, and then those of a central critic. */
type Task = { parameters: Float32Array };

/** One core's part of every update: it plays up to `size` episodes, and gives gradients from them. */
export function createShard(
  models: { policy: DifferentiableModel; critic?: DifferentiableModel },
  games: readonly Game[],
  size: number,
  settings: RecipeSettings,
) {
  const model = models.policy;
  const collectors: Collector[] = [];
  const passes = new Map<DecisionRows, DecisionRows>();
  let rows: DecisionRows;
  let critic: CentralCritic | undefined;
  let samples: PpoSample[];
  /** The samples' numbers. With memory, each seat's stay together, and otherwise each is alone. */
  let sequences: number[][];
  let random: Random;

  function load({ parameters }: Task): void {
    const { length } = model.parameters;
    model.parameters = parameters.subarray(0, length);
    if (models.critic) models.critic.parameters = parameters.subarray(length);
  }

  function shuffle(): void {
    for (let last = sequences.length - 1; last > 0; last--) {
      const other = random.below(last + 1);
      [sequences[last], sequences[other]] = [sequences[other], sequences[last]];
    }
  }

  /** The mean over those sequences. `decisionOf` finds a sample in `source`. */
  function gradientOf(
    of: DifferentiableModel,
    chosen: readonly number[][],
    source: DecisionRows,
    decisionOf: (sample: number) => number,
    lossOf: (pass: DecisionRows, samples: PpoSample[], outputs: Float32Array) => Loss,
  ) {
    const pass = passes.getOrInsertComputed(
      source,
      () => new DecisionRows(source.inputs, source.choices),
    );
    const count = chosen.reduce((sum, { length }) => sum + length, 0);
    const rowsPerPass = CELLS_PER_PASS / of.width;
    const gradient = new Float32Array(of.parameters.length);
    const parts = noLoss();
    for (let next = 0; next < chosen.length;) {
      const passSamples: PpoSample[] = [];
      for (pass.clear(); next < chosen.length && pass.rows < rowsPerPass; next++) {
        for (const sample of chosen[next]) {
          pass.addCopy(source, decisionOf(sample));
          passSamples.push(samples[sample]);
        }
      }
      const share = pass.count / count;
      const ofPass = of.gradient(pass, (outputs) => {
        const result = lossOf(pass, passSamples, outputs);
        for (const name of Object.keys(parts) as (keyof LossParts)[])
          parts[name] += share * result.parts[name];
        return result;
      });
      for (let cell = 0; cell < gradient.length; cell++) gradient[cell] += share * ofPass[cell];
    }
    return { gradient, parts };
  }

  return {
    async collect(task: Task & { game: number; chunk: Chunk; demonstration?: Demonstration }) {
      const { game, chunk, demonstration } = task;
      collectors[game] ??= new Collector(games[game], settings, size);
      const { encoder } = collectors[game];
      rows ??= new DecisionRows(encoder.inputs, encoder.choices);
      critic ??= models.critic && new CentralCritic(models.critic, encoder);
      load(task);
      const players = { model, rows, critic, demonstration };
      const rollout = await playRollout(collectors[game], chunk, players, settings);
      ({ samples } = rollout);
      const seatOf = (sample: number) => rows.seats[samples[sample].decision];
      sequences =
        settings.memory > 0
          ? [...Map.groupBy(samples.keys(), seatOf).values()]
          : samples.map((_, sample) => [sample]);
      random = new Random(streamWords(chunk.seed, chunk.first, "minibatches", 1));
      const { episodes, steps, score, explainedVariance } = rollout;
      return { episodes, report: { steps, score, explainedVariance } };
    },

    /** Call for each minibatch in turn, from 0 again for each epoch. Null if it is empty. */
    async gradient(task: Task & { minibatch: number; weights: LossWeights }) {
      const { minibatch, weights } = task;
      if (minibatch === 0) shuffle();
      const boundOf = (index: number) =>
        Math.floor((index * sequences.length) / settings.minibatches);
      const chosen = sequences.slice(boundOf(minibatch), boundOf(minibatch + 1));
      if (chosen.length === 0) return null;
      load(task);
      const own = critic ? { ...weights, valueWeight: 0 } : weights;
      const decisionOf = (sample: number) => samples[sample].decision;
      const ofPolicy = gradientOf(model, chosen, rows, decisionOf, (...pass) =>
        ppoLoss(...pass, own),
      );
      if (critic === undefined) return ofPolicy;
      const some = chosen.slice(0, Math.ceil(CRITIC_SHARE * chosen.length));
      const ofCritic = gradientOf(critic.model, some, critic.rows, Number, (...pass) =>
        valueLoss(...pass, weights.valueWeight),
      );
      return {
        gradient: joined(ofPolicy.gradient, ofCritic.gradient),
        parts: { ...ofPolicy.parts, valueLoss: ofCritic.parts.valueLoss },
      };
    },
  };
}

export function joined(first: Float32Array, second?: Float32Array): Float32Array {
  if (second === undefined) return first;
  const both = new Float32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
