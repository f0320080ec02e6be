import { type DecisionRows, MASKED } from "@redoubt/sim-core";

/** The network's answer to one decision: an output for each choice that is not masked, and a value. */
export abstract class Answer {
  /** How many choices are not masked. The arrays have that many items in use. */
  length = 0;
  /** Where each one is in the network's outputs. */
  cells = new Int32Array(0);
  actions = new Int32Array(0);
  outputs = new Float64Array(0);
  /** NaN if any output is. */
  highest = 0;
  value = 0;

  /** `all` begins with the answer to row `firstRow`. */
  read(decisions: DecisionRows, decision: number, all: Float32Array, firstRow = 0): void {
    const { choices, bounds, actions: offered } = decisions;
    const end = bounds[decision + 1];
    const most = (end - bounds[decision]) * choices;
    if (most > this.cells.length) this.reserve(most);
    const { cells, actions, outputs } = this;

    let length = 0;
    let highest = -Infinity;
    let sum = 0;
    let value = 0;
    for (let row = bounds[decision]; row < end; row++) {
      const firstCell = (row - firstRow) * (choices + 1);
      for (let choice = 0; choice < choices; choice++) {
        const action = offered[row * choices + choice];
        if (action === MASKED) continue;
        const output = all[firstCell + choice];
        if (output > highest) highest = output;
        sum += output;
        cells[length] = firstCell + choice;
        actions[length] = action;
        outputs[length++] = output;
      }
      value += all[firstCell + choices];
    }
    this.length = length;
    this.highest = Number.isNaN(sum) ? sum : highest;
    this.value = value;
  }

  /** The choice that a uniform draw from [0, 1) picks. */
  abstract pick(draw: number): number;

  protected reserve(length: number): void {
    this.cells = new Int32Array(length);
    this.actions = new Int32Array(length);
    this.outputs = new Float64Array(length);
  }
}
