import { canTellApart, type Interval, intervalOf, type Suite } from "@redoubt/runner";
import type { Store, StoredScore, StoredTrial } from "@redoubt/store";
import { combine, meanFigure } from "./ranking.ts";
import { titlesOf } from "./titles.ts";

export interface Comparison extends Suite {
  a: { submission: string; bundle: string; mean: number };
  b: Comparison["a"];
  /** A's mean less B's, over the same episodes. */
  difference: number;
  ci95: Interval;
  /** Null if they cannot be told apart. */
  better: "a" | "b" | null;
  /** For each way to split the score, the parts whose means differ: the largest difference first. */
  breakdowns: Record<
    string,
    { figure: string; title: string; a: number; b: number; difference: number }[]
  >;
}

/** Both must have a score against every opponent. */
export async function compare(
  store: Store,
  pair: readonly Omit<Comparison["a"], "mean">[],
  suite: Suite,
): Promise<Comparison> {
  const titleOf = await titlesOf(suite);
  const trials = store.trials.of(suite) as StoredTrial[];
  const weights = suite.opponents.map(({ weight }) => weight);
  const [a, b] = pair.map(({ submission, bundle }) => {
    const runs = store.runs.of(suite, bundle) as StoredScore[];
    const { mean, resampled } = combine(runs, weights);
    const figure = (name: string) => meanFigure(runs, weights, name);
    return { summary: { submission, bundle, mean }, resampled, figure };
  });
  const breakdowns: Comparison["breakdowns"] = {};
  for (const split of Object.keys(trials[0].breakdowns)) {
    breakdowns[split] = [...new Set(trials.flatMap((trial) => trial.breakdowns[split]))]
      .map((figure) => ({
        figure,
        title: titleOf(figure),
        a: a.figure(figure),
        b: b.figure(figure),
        difference: a.figure(figure) - b.figure(figure),
      }))
      .filter(({ difference }) => difference !== 0)
      .sort((x, y) => Math.abs(y.difference) - Math.abs(x.difference));
  }
  const difference = a.summary.mean - b.summary.mean;
  const leader = difference > 0 === (suite.metrics[0].better === "higher") ? "a" : "b";
  return {
    ...suite,
    a: a.summary,
    b: b.summary,
    difference,
    ci95: intervalOf(a.resampled.map((mean, sample) => mean - b.resampled[sample])),
    better: canTellApart(a.resampled, b.resampled) ? leader : null,
    breakdowns,
  };
}
