import { fractionOf, type int, truncate } from "./numbers.ts";
import type { Random } from "./random.ts";

const LONGEST_RUN = 1024;
const GUIDE_BITS = 10;
const GUIDES = 1 << GUIDE_BITS;

/** How many trials in a row fail, before one with fixed odds succeeds. */
export class Geometric {
  /** The odds of at least so many failures, and then a 0 to end the search. */
  private readonly atLeast: Float64Array = new Float64Array(LONGEST_RUN + 2);
  /** For each stretch of rolls, the fewest failures that any of them stands for. */
  private readonly guides: Uint16Array = new Uint16Array(GUIDES + 1);

  /** A table, not `Math.log`: it is quicker, and its last digit cannot differ between engines. */
  constructor(failureOdds: number) {
    const atLeast = this.atLeast;
    atLeast[0] = 1;
    for (let run = 1; run <= LONGEST_RUN; run++) atLeast[run] = atLeast[run - 1] * failureOdds;
    for (let guide = GUIDES, run = 0; guide >= 0; guide--) {
      while (guide + 1 <= atLeast[run + 1] * GUIDES) run++;
      this.guides[guide] = run;
    }
  }

  /** Stops counting at `enough`, or a little past it. */
  draw(random: Random, enough: int): int {
    const word = random.word();
    let roll = 1 - fractionOf(word);
    let run = this.search(~word >>> (32 - GUIDE_BITS), roll);
    let failures = 0;
    while (run === LONGEST_RUN && failures < enough) {
      // Trials have no memory, so a run that leaves the table goes on from its start.
      failures += LONGEST_RUN;
      roll /= this.atLeast[LONGEST_RUN];
      run = this.search(truncate(roll * GUIDES), roll);
    }
    return failures + run;
  }

  private search(guide: int, roll: number): int {
    let run: int = this.guides[guide];
    while (roll <= this.atLeast[run + 1]) run++;
    return run;
  }
}
