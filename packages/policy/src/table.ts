/** A value for each choice in each state that has been met, as plain data. */
export interface Table {
  /** How many features make a state, and how many choices there are. */
  shape: [features: number, choices: number];
  states: Float32Array;
  values: Float32Array;
}

/** Answers rows of features, as a network or as a table does. */
export interface Predictor {
  predict(features: Float32Array): Float32Array;
  dispose(): void;
}

export const emptyTable = (shape: Table["shape"]): Table => ({
  shape,
  states: new Float32Array(0),
  values: new Float32Array(0),
});

/** A table in use. A state is the start of a row of `inputs` features; an unknown one is worth 0. */
export class TableModel implements Predictor {
  private readonly rows = new Map<number, { state: Float32Array; values: Float32Array }>();
  private readonly shape: Table["shape"];
  private outputs = new Float32Array(0);

  constructor(
    { shape, states, values }: Table,
    private readonly inputs: number,
  ) {
    const [features, choices] = shape;
    this.shape = shape;
    for (let row = 0; row * features < states.length; row++) {
      this.add(states.subarray(row * features)).set(
        values.subarray(row * choices, (row + 1) * choices),
      );
    }
  }

  get size(): number {
    return this.rows.size;
  }

  /** Valid until the next call. */
  predict(features: Float32Array): Float32Array {
    const stride = this.shape[1] + 1;
    const rows = features.length / this.inputs;
    if (this.outputs.length < rows * stride) this.outputs = new Float32Array(2 * rows * stride);
    for (let row = 0; row < rows; row++) {
      const values = this.find(features, row * this.inputs);
      if (values) this.outputs.set(values, row * stride);
      else this.outputs.fill(0, row * stride, (row + 1) * stride);
    }
    return this.outputs;
  }

  find(features: Float32Array, first = 0): Float32Array | undefined {
    return this.rows.get(this.keyOf(features, first))?.values;
  }

  add(features: Float32Array): Float32Array {
    const row = {
      state: features.slice(0, this.shape[0]),
      values: new Float32Array(this.shape[1]),
    };
    this.rows.set(this.keyOf(features, 0), row);
    return row.values;
  }

  toTable(): Table {
    const { shape, rows } = this;
    const [states, values] = shape.map((width) => new Float32Array(rows.size * width));
    for (const [index, row] of [...rows.values()].entries()) {
      states.set(row.state, index * shape[0]);
      values.set(row.values, index * shape[1]);
    }
    return { shape, states, values };
  }

  dispose(): void {}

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
