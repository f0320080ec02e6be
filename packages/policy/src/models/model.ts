import type { DecisionRows, Encoder } from "@redoubt/sim-core";
import type { NamedTensor } from "../file/safetensors.ts";
import type { TensorBackend } from "./tensorflow.ts";

/** Weights in use: the one definition that training and scoring both run. */
export interface Model extends Disposable {
  /** For a model with memory: starts a new episode in each seat. `rows.seats` then says whose each decision is. */
  resetMemory?(seats: number): void;
  /** A row of outputs for each row of decision `first` and the later ones. Valid until the next call. */
  forward(rows: DecisionRows, first?: number): Float32Array;
}

/** A loss, and its derivative by each of the outputs that it was computed from, which are valid only during the call. */
export type Objective = (outputs: Float32Array) => { loss: number; gradient: Float32Array };

export interface DifferentiableModel extends Model {
  /** To change them, assign another array. */
  parameters: Float32Array;
  /** The most numbers that one row takes at any point of a pass. */
  readonly width: number;
  /** The derivative of the objective by each parameter. For memory, the rows hold whole episodes of seats. */
  gradient(rows: DecisionRows, objective: Objective): Float32Array;
}

/** A kind of model, and its file format. Its weights are plain data, which threads and checkpoints can hold. */
export interface Architecture<Weights> {
  /** A key that only its weights have, and a tensor that only its files have. */
  readonly marks: { key: keyof Weights; tensor: string };
  /** What it takes, gives and remembers for one row, the multiplications between, and the bytes that it needs besides. */
  measure(weights: Weights): Record<"inputs" | "choices" | "memory" | "work" | "bytes", number>;
  /** How many of an encoder's features it would read. */
  inputsFrom(encoder: Encoder): number;
  open(weights: Weights, backend: TensorBackend): Promise<Model>;
  toTensors(weights: Weights): NamedTensor[];
  /** Throws an `InputError` if the tensors do not make one. `find` does so for one that is missing. */
  fromTensors(find: (name: string) => NamedTensor, names: readonly string[]): Weights;
}
