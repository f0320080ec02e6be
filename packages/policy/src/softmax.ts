import { type Decisions, MASKED } from "./decisions.ts";

/** The network's answer to one decision: a distribution over its unmasked choices, and a value. */
export class Softmax {
  /** How many choices are not masked. The arrays have that many items in use. */
  length = 0;
  /** Where each one's logit is in the outputs. */
  cells = new Int32Array(0);
  actions = new Int32Array(0);
  odds = new Float64Array(0);
  logOdds = new Float64Array(0);
  value = 0;

  /** `outputs` begins with the answer to row `firstRow`. */
  read(decisions: Decisions, decision: number, outputs: Float32Array, firstRow = 0): void {
    const { choices, bounds, actions: offered } = decisions;
    const end = bounds[decision + 1];
    this.reserve((end - bounds[decision]) * choices);
    const { cells, actions, odds, logOdds } = this;

    let length = 0;
    let highest = -Infinity;
    let value = 0;
    for (let row = bounds[decision]; row < end; row++) {
      const firstCell = (row - firstRow) * (choices + 1);
      for (let choice = 0; choice < choices; choice++) {
        const action = offered[row * choices + choice];
        if (action === MASKED) continue;
        const logit = outputs[firstCell + choice];
        if (logit > highest) highest = logit;
        cells[length] = firstCell + choice;
        actions[length] = action;
        logOdds[length++] = logit;
      }
      value += outputs[firstCell + choices];
    }

    let total = 0;
    for (let index = 0; index < length; index++) {
      odds[index] = Math.exp(logOdds[index] - highest);
      total += odds[index];
    }
    const logTotal = highest + Math.log(total);
    const share = 1 / total;
    for (let index = 0; index < length; index++) {
      odds[index] *= share;
      logOdds[index] -= logTotal;
    }
    this.length = length;
    this.value = value;
  }

  /** The choice that a uniform draw from [0, 1) picks. */
  pick(draw: number): number {
    const { odds, length } = this;
    let choice = 0;
    for (let reached = odds[0]; reached <= draw && choice < length - 1; ) reached += odds[++choice];
    return choice;
  }

  private reserve(length: number): void {
    if (length <= this.cells.length) return;
    this.cells = new Int32Array(length);
    this.actions = new Int32Array(length);
    this.odds = new Float64Array(length);
    this.logOdds = new Float64Array(length);
  }
}
