import { type DecisionRows, MASKED } from "@redoubt/sim-core";
import { decay } from "../kernels/decay.ts";

/** Over the choices of one decision that are not masked. To save allocation, it reads one after another. */
export abstract class ActionDistribution {
  /** How many choices are not masked. The arrays have that many items in use. */
  length = 0;
  /** Where each one is in the model's outputs. */
  cells = new Int32Array(0);
  actions = new Int32Array(0);
  outputs = new Float64Array(0);
  /** NaN if any output is. */
  highest = 0;
  /** The state's, summed over its rows. */
  value = 0;

  /** `all` begins with the outputs of row `firstRow`. */
  read(rows: DecisionRows, decision: number, all: Float32Array, firstRow = 0): void {
    const { choices, bounds, actions: offered } = rows;
    const end = bounds[decision + 1];
    const most = (end - bounds[decision]) * choices;
    if (most > this.cells.length) this.reserve(most);
    const { cells, actions, outputs } = this;

    let length = 0;
    let highest = -Infinity;
    let sum = 0;
    let value = 0;
    const masked = MASKED;
    let cell = (bounds[decision] - firstRow) * (choices + 1);
    for (let offer = bounds[decision] * choices; offer < end * choices; cell++) {
      for (const rowEnd = offer + choices; offer < rowEnd; offer++, cell++) {
        const action = offered[offer];
        if (action === masked) continue;
        const output = all[cell];
        if (output > highest) highest = output;
        sum += output;
        cells[length] = cell;
        actions[length] = action;
        outputs[length++] = output;
      }
      value += all[cell];
    }
    this.length = length;
    this.highest = Number.isNaN(sum) ? sum : highest;
    this.value = value;
  }

  /** The likeliest choice that stands for this action, or -1. */
  find(action: number): number {
    const { actions, outputs } = this;
    let found = -1;
    for (let choice = 0; choice < this.length; choice++)
      if (actions[choice] === action && !(outputs[found] > outputs[choice])) found = choice;
    return found;
  }

  /** The choice that a uniform draw from [0, 1) picks. */
  abstract sample(draw: number): number;

  protected reserve(length: number): void {
    this.cells = new Int32Array(length);
    this.actions = new Int32Array(length);
    this.outputs = new Float64Array(length);
  }
}

/** The softmax of the outputs. */
export class Categorical extends ActionDistribution {
  /** Each choice's probability, times `total`. */
  weights = new Float64Array(0);
  total = 0;

  override read(rows: DecisionRows, decision: number, all: Float32Array, firstRow = 0): void {
    super.read(rows, decision, all, firstRow);
    const { length, outputs, highest, weights } = this;
    let total = 0;
    for (let index = 0; index < length; index++) {
      const weight = decay(highest - outputs[index]);
      weights[index] = weight;
      total += weight;
    }
    this.total = total;
  }

  /** An output less this is the logarithm of its probability. */
  get logTotal(): number {
    return this.highest + Math.log(this.total);
  }

  sample(draw: number): number {
    const { weights, length } = this;
    const goal = draw * this.total;
    let choice = 0;
    let reached = weights[0];
    while (reached <= goal && choice < length - 1) reached += weights[++choice];
    return choice;
  }

  protected override reserve(length: number): void {
    super.reserve(length);
    this.weights = new Float64Array(length);
  }
}

/** One of the choices with the highest output, or with the probability `epsilon` any. */
export class EpsilonGreedy extends ActionDistribution {
  constructor(public epsilon: number) {
    super();
  }

  sample(draw: number): number {
    const { epsilon, length, outputs, highest } = this;
    if (draw < epsilon) return Math.floor((draw / epsilon) * length);
    let ties = 0;
    for (let choice = 0; choice < length; choice++) ties += +(outputs[choice] === highest);
    let skipped = Math.floor(((draw - epsilon) / (1 - epsilon)) * ties);
    let choice = this.argmax();
    for (; skipped > 0; skipped--) choice = outputs.indexOf(highest, choice + 1);
    return choice;
  }

  argmax(): number {
    return this.outputs.indexOf(this.highest);
  }
}
