import type { Random } from "./random.ts";

/** Rows of weights, from each of which an index can be drawn. */
export class WeightTable {
  /** For each row, the shares at which the draw passes on to the next index. */
  private readonly steps: Float64Array;
  private readonly width: number;

  constructor(rows: readonly (readonly number[])[]) {
    this.width = Math.max(...rows.map((row) => row.length)) - 1;
    this.steps = new Float64Array(rows.length * this.width).fill(1);
    for (const [row, weights] of rows.entries()) {
      const total = weights.reduce((sum, weight) => sum + weight, 0);
      let reached = 0;
      for (const [index, weight] of weights.slice(0, -1).entries()) {
        reached += weight;
        this.steps[row * this.width + index] = reached / total;
      }
    }
  }

  draw(row: number, random: Random): number {
    const { steps, width } = this;
    const roll = random.next();
    let index = 0;
    // Counting, not searching: the processor cannot predict a branch on a random number.
    for (let step = 0; step < width; step++) index += +(roll >= steps[row * width + step]);
    return index;
  }
}

const LONGEST_RUN = 1024;
const GUIDES = 1024;

/** How many trials in a row fail, before one with fixed odds succeeds. */
export class Geometric {
  /** The odds of at least so many failures, and then a 0 to end the search. */
  private readonly atLeast = new Float64Array(LONGEST_RUN + 2);
  /** For each stretch of rolls, the fewest failures that any of them stands for. */
  private readonly guides = new Uint16Array(GUIDES + 1);

  /** A table, not `Math.log`: it is quicker, and its last digit cannot differ between engines. */
  constructor(failureOdds: number) {
    const { atLeast, guides } = this;
    atLeast[0] = 1;
    for (let run = 1; run <= LONGEST_RUN; run++) atLeast[run] = atLeast[run - 1] * failureOdds;
    for (let guide = GUIDES, run = 0; guide >= 0; guide--) {
      while ((guide + 1) / GUIDES <= atLeast[run + 1]) run++;
      guides[guide] = run;
    }
  }

  /** Stops counting at `enough`, or a little past it. */
  draw(random: Random, enough: number): number {
    const { atLeast, guides } = this;
    let roll = 1 - random.next();
    for (let failures = 0; ; failures += LONGEST_RUN) {
      let run = guides[(roll * GUIDES) | 0];
      while (roll <= atLeast[run + 1]) run++;
      if (run < LONGEST_RUN || failures >= enough) return failures + run;
      // Trials have no memory, so a run that leaves the table goes on from its start.
      roll /= atLeast[LONGEST_RUN];
    }
  }
}
