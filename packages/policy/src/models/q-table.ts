import { type DecisionRows, InputError } from "@redoubt/sim-core";
import type { Architecture, Model } from "./model.ts";

/** A value for each choice in each state that has been met, as plain data. */
export interface QTable {
  /** How many features make a state, and how many choices there are. */
  shape: [features: number, choices: number];
  states: Float32Array;
  values: Float32Array;
}

/** A state's two arrays, and its place in the map. */
const STATE_BYTES = 512;

export const qTable: Architecture<QTable> = {
  marks: { key: "states", tensor: "states" },
  measure({ shape: [inputs, choices], states, values }) {
    const bytes =
      (states.length / inputs) * STATE_BYTES + 2 * (states.byteLength + values.byteLength);
    return { inputs, choices, memory: 0, work: inputs + choices, bytes };
  },
  inputsFrom: ({ stateInputs = 0 }) => stateInputs,
  open: async (table) => new QTableModel(table),
  toTensors: ({ shape: [features, choices], states, values }) => [
    { name: "states", shape: [states.length / features, features], values: states },
    { name: "values", shape: [values.length / choices, choices], values },
  ],
  fromTensors(find) {
    const [states, values] = ["states", "values"].map(find);
    if ([states, values].some(({ shape }) => shape.length !== 2 || shape[0] !== states.shape[0]))
      throw new InputError("values: must have a row for each row of states");
    const shape: QTable["shape"] = [states.shape[1], values.shape[1]];
    return { shape, states: states.values, values: values.values };
  },
};

/** A state is the start of a row's features. An unknown one is worth 0. */
export class QTableModel implements Model {
  readonly rows = new Map<number, { state: Float32Array; values: Float32Array }>();
  private readonly shape: QTable["shape"];
  private outputs = new Float32Array(0);

  constructor({ shape, states, values }: QTable) {
    const [features, choices] = shape;
    this.shape = shape;
    for (let row = 0; row * features < states.length; row++) {
      const saved = values.subarray(row * choices, (row + 1) * choices);
      this.add(states.subarray(row * features)).set(saved);
    }
  }

  forward({ features, inputs, outputs: stride, bounds, rows }: DecisionRows, first = 0) {
    const length = (rows - bounds[first]) * stride;
    if (this.outputs.length < length) this.outputs = new Float32Array(2 * length);
    for (let row = bounds[first], cell = 0; row < rows; row++, cell += stride) {
      const values = this.find(features, row * inputs);
      if (values) this.outputs.set(values, cell);
      else this.outputs.fill(0, cell, cell + stride);
    }
    return this.outputs;
  }

  find(features: Float32Array, first = 0): Float32Array | undefined {
    return this.rows.get(this.keyOf(features, first))?.values;
  }

  add(features: Float32Array): Float32Array {
    const values = new Float32Array(this.shape[1]);
    this.rows.set(this.keyOf(features, 0), { state: features.slice(0, this.shape[0]), values });
    return values;
  }

  toWeights(): QTable {
    const { shape, rows } = this;
    const [states, values] = shape.map((width) => new Float32Array(rows.size * width));
    for (const [index, row] of [...rows.values()].entries()) {
      states.set(row.state, index * shape[0]);
      values.set(row.values, index * shape[1]);
    }
    return { shape, states, values };
  }

  [Symbol.dispose](): void {}

  /** A hash of 52 bits. A state's features are whole numbers. */
  private keyOf(features: Float32Array, first: number): number {
    let high = 0x811c9dc5;
    let low = 0x1b873593;
    for (let cell = first; cell < first + this.shape[0]; cell++) {
      high = Math.imul(high ^ features[cell], 0x9e3779b1);
      high ^= high >>> 15;
      low = Math.imul(low + features[cell], 0x85ebca6b);
      low ^= low >>> 13;
    }
    return (high >>> 0) * 2 ** 20 + (low >>> 12);
  }
}
