import { canTellApart, type Interval, intervalOf } from "@redoubt/runner";
import type { Store, StoredScore, StoredTrial } from "@redoubt/store";
import { runOf, type Terms, trialsOf } from "./boards.ts";
import { combine, meanFigure } from "./ranking.ts";

export interface Comparison extends Terms {
  a: { submission: string; bundle: string; mean: number };
  b: Comparison["a"];
  /** A's mean less B's, over the same episodes. */
  difference: number;
  ci95: Interval;
  /** Null if they cannot be told apart. */
  better: "a" | "b" | null;
  /** For each way to split the score, the parts whose means differ: the largest difference first. */
  breakdowns: Record<string, { figure: string; a: number; b: number; difference: number }[]>;
}

/** Both must have a score against every opponent. */
export function compare(
  store: Store,
  pair: readonly Omit<Comparison["a"], "mean">[],
  terms: Terms,
): Comparison {
  const trials = trialsOf(store, terms) as StoredTrial[];
  const weights = terms.opponents.map(({ weight }) => weight);
  const [a, b] = pair.map(({ submission, bundle }) => {
    const runs = trials.map((trial) => runOf(store, trial, bundle) as StoredScore);
    const { mean, resampled } = combine(runs, weights);
    const figure = (name: string) => meanFigure(runs, weights, name);
    return {
      side: { submission, bundle, mean },
      resampled,
      figure,
    };
  });
  const breakdowns: Comparison["breakdowns"] = {};
  for (const split of Object.keys(trials[0].breakdowns)) {
    breakdowns[split] = [...new Set(trials.flatMap((trial) => trial.breakdowns[split]))]
      .map((figure) => ({
        figure,
        a: a.figure(figure),
        b: b.figure(figure),
        difference: a.figure(figure) - b.figure(figure),
      }))
      .filter(({ difference }) => difference !== 0)
      .sort((x, y) => Math.abs(y.difference) - Math.abs(x.difference));
  }
  const difference = a.side.mean - b.side.mean;
  const leader = difference > 0 === (trials[0].better === "higher") ? "a" : "b";
  return {
    ...terms,
    a: a.side,
    b: b.side,
    difference,
    ci95: intervalOf(a.resampled.map((mean, sample) => mean - b.resampled[sample])),
    better: canTellApart(a.resampled, b.resampled) ? leader : null,
    breakdowns,
  };
}
