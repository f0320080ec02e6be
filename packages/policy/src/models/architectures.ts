import type { Architecture, DifferentiableModel, Model } from "./model.ts";
import { perceptron } from "./perceptron.ts";
import type { Perceptron } from "./perceptron-weights.ts";
import { type QTable, qTable } from "./q-table.ts";
import type { TensorBackend } from "./tensorflow.ts";

/** Those that learn by gradients. Each has its `parameters` in one array. */
export type NeuralWeights = Perceptron;
export type Weights = NeuralWeights | QTable;

const ARCHITECTURES = [qTable, perceptron] as Architecture<Weights>[];

const findArchitecture = (isMarked: (marks: { key: string; tensor: string }) => boolean) =>
  ARCHITECTURES.find(({ marks }) => isMarked(marks)) ?? (perceptron as Architecture<Weights>);

export const architectureOf = (weights: Weights) => findArchitecture(({ key }) => key in weights);

export const architectureOfFile = (tensors: readonly { name: string }[]) =>
  findArchitecture(({ tensor }) => tensors.some(({ name }) => name === tensor));

export function openModel(weights: NeuralWeights, on: TensorBackend): Promise<DifferentiableModel>;
export function openModel(weights: Weights, on: TensorBackend): Promise<Model>;
export function openModel(weights: Weights, on: TensorBackend): Promise<Model> {
  return architectureOf(weights).open(weights, on);
}
