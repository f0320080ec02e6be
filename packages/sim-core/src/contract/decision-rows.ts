/** In place of an action that the mask rules out. */
export const MASKED = -1;

/**
 * What a model is asked, for many decisions. A decision is one or more rows, such as one for each
 * host. A row has `inputs` features, and offers `choices` actions. The model answers each row
 * with an output for each choice, and then its share of the state's value.
 */
export class DecisionRows {
  features = new Float32Array(0);
  /** The action that each choice of each row stands for, or `MASKED`. */
  actions = new Int32Array(0);
  rows = 0;
  /** Decision i has the rows from `bounds[i]` up to `bounds[i + 1]`. */
  readonly bounds = [0];
  /** Whose each decision is: the slot times the agents, plus the agent. */
  readonly seats: number[] = [];
  readonly outputs: number;

  constructor(
    readonly inputs: number,
    readonly choices: number,
  ) {
    this.outputs = choices + 1;
  }

  get count(): number {
    return this.bounds.length - 1;
  }

  clear(): void {
    this.rows = 0;
    this.bounds.length = 1;
  }

  /** Adds a decision, unless it has no rows, and returns its first. The caller must write their every cell. */
  add(rows: number): number {
    const first = this.rows;
    this.rows += rows;
    if (rows > 0) this.bounds.push(this.rows);
    if (this.rows * this.inputs > this.features.length) this.grow(Math.ceil(1.5 * this.rows));
    return first;
  }

  /** Adds a decision whose rows are ready. */
  addRows(features: Float32Array, actions: Int32Array): void {
    const row = this.add(features.length / this.inputs);
    this.features.set(features, row * this.inputs);
    this.actions.set(actions, row * this.choices);
  }

  addCopy(source: DecisionRows, decision: number): void {
    const { inputs, choices } = this;
    const start = source.bounds[decision];
    const end = source.bounds[decision + 1];
    this.seats[this.count] = source.seats[decision];
    this.addRows(
      source.features.subarray(start * inputs, end * inputs),
      source.actions.subarray(start * choices, end * choices),
    );
  }

  /** The features of that decision and all later ones. */
  featuresFrom(decision: number): Float32Array {
    return this.features.subarray(this.bounds[decision] * this.inputs, this.rows * this.inputs);
  }

  private grow(rows: number): void {
    const { features, actions } = this;
    this.features = new Float32Array(rows * this.inputs);
    this.features.set(features);
    this.actions = new Int32Array(rows * this.choices);
    this.actions.set(actions);
  }
}
