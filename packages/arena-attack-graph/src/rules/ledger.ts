import { CAUSE_NAMES } from "./prices.ts";

/** Where points came from. */
export class Ledger {
  /** The sum since it was last set to 0. */
  sum = 0;
  /** By cause, over the whole episode. */
  readonly totals = new Float64Array(CAUSE_NAMES.length);

  constructor(private readonly prices: Float64Array) {}

  pay(cause: number, times = 1): void {
    this.add(cause, times * this.prices[cause]);
  }

  add(cause: number, points: number): void {
    this.sum += points;
    this.totals[cause] += points;
  }
}
