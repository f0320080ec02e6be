import { canTellApart, hasInterval, type Interval, intervalOf, type Suite } from "@redoubt/runner";
import { findMetric } from "@redoubt/sim-core";
import type { Store, StoredScore, StoredTrial } from "@redoubt/store";
import { scoredBy } from "./metrics.ts";
import { combine, counting, meanFigure, type Ranked, reachedShares } from "./ranking.ts";
import { titlesOf } from "./titles.ts";

export interface Comparison extends Suite {
  /** The figure of the metric that is compared. */
  by: string;
  a: Pick<Ranked, "submission" | "bundle" | "mean" | "reached">;
  b: Comparison["a"];
  /** A's mean less B's, over the same episodes. */
  difference: number;
  ci95: Interval;
  /** Null if they cannot be told apart. */
  better: "a" | "b" | null;
  /** For each way to split the score, the parts whose means differ: the largest first. None by another metric. */
  breakdowns: Record<
    string,
    { figure: string; title: string; a: number; b: number; difference: number }[]
  >;
}

/** Both must have a score against every opponent. */
export async function compare(
  store: Store,
  pair: readonly Omit<Comparison["a"], "mean">[],
  whole: Suite,
  by?: string,
): Promise<Comparison> {
  const suite = counting(whole);
  const metric = findMetric(suite.metrics, by);
  const titleOf = await titlesOf(suite);
  const trials = store.trials.of(suite) as StoredTrial[];
  const weights = suite.opponents.map(({ weight }) => weight);
  const [a, b] = pair.map(({ submission, bundle }) => {
    const runs = store.runs
      .of(suite, bundle)
      .map((run) => scoredBy(store, suite, metric, run)) as StoredScore[];
    const { mean, resampled } = combine(runs, weights);
    const figure = (name: string) => meanFigure(runs, weights, name);
    return {
      summary: { submission, bundle, mean, ...reachedShares([metric], figure) },
      resampled,
      figure,
    };
  });
  const breakdowns: Comparison["breakdowns"] = {};
  for (const split of Object.keys(metric === suite.metrics[0] ? trials[0].breakdowns : {})) {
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
  const leader = difference > 0 === (metric.better === "higher") ? "a" : "b";
  return {
    ...suite,
    by: metric.figure,
    a: a.summary,
    b: b.summary,
    difference,
    ci95: intervalOf(a.resampled.map((mean, sample) => mean - b.resampled[sample])),
    better: hasInterval(suite.episodes) && canTellApart(a.resampled, b.resampled) ? leader : null,
    breakdowns,
  };
}
