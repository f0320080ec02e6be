import type { DecisionRows } from "@redoubt/sim-core";
import { Answer } from "./answer.ts";

/** Takes the outputs for logits, and samples. */
export class Softmax extends Answer {
  odds = new Float64Array(0);
  logOdds = new Float64Array(0);

  override read(decisions: DecisionRows, decision: number, all: Float32Array, firstRow = 0): void {
    super.read(decisions, decision, all, firstRow);
    const { length, outputs, highest, odds, logOdds } = this;
    let total = 0;
    for (let index = 0; index < length; index++) {
      odds[index] = Math.exp(outputs[index] - highest);
      total += odds[index];
    }
    const logTotal = highest + Math.log(total);
    const share = 1 / total;
    for (let index = 0; index < length; index++) {
      odds[index] *= share;
      logOdds[index] = outputs[index] - logTotal;
    }
  }

  pick(draw: number): number {
    const { odds, length } = this;
    let choice = 0;
    for (let reached = odds[0]; reached <= draw && choice < length - 1; ) reached += odds[++choice];
    return choice;
  }

  protected override reserve(length: number): void {
    super.reserve(length);
    this.odds = new Float64Array(length);
    this.logOdds = new Float64Array(length);
  }
}
