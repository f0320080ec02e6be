import { type Failure, type Interval, intervalOf, type Suite } from "@redoubt/runner";
import { findMetric, type Metric } from "@redoubt/sim-core";
import type { Store, StoredRun, StoredTrial } from "@redoubt/store";
import { scoredBy, valuesOf } from "./metrics.ts";
import { isScored, type Ranked, reachedShares } from "./ranking.ts";
import { titlesOf } from "./titles.ts";

const MOST_BINS = 40;
const EXTREMES = 5;

export interface ScoredEpisode {
  episode: number;
  score: number;
}

export interface Bin {
  from: number;
  to: number;
  episodes: number;
}

/** One bundle against one opponent. */
export type RunReport =
  | { status: "missing" }
  | (Failure & { log: string })
  | {
      status: "ok";
      mean: number;
      stdev: number;
      ci95: Interval;
      reached?: Ranked["reached"];
      histogram: Bin[];
      worst: ScoredEpisode[];
      best: ScoredEpisode[];
      /** For each way to split the score, the mean of each part. */
      breakdowns: Record<string, { figure: string; title: string; mean: number }[]>;
      log: string;
    };

/** A report for each of the opponents, by one of the metrics. */
export async function reportRuns(
  store: Store,
  suite: Suite,
  bundle: string,
  by?: string,
): Promise<RunReport[]> {
  const metric = findMetric(suite.metrics, by);
  const titleOf = await titlesOf(suite);
  return store.snapshot(() => {
    const trials = store.trials.of(suite) as StoredTrial[];
    return store.runs
      .of(suite, bundle)
      .map((run) => scoredBy(store, suite, metric, run))
      .map((run, index) =>
        run ? reportRun(store, trials[index], run, metric, titleOf) : { status: "missing" },
      );
  });
}

function reportRun(
  store: Store,
  trial: StoredTrial,
  run: StoredRun,
  metric: Metric,
  titleOf: (figure: string) => string,
): RunReport {
  const log = store.runs.logOf(run.id);
  if (!isScored(run))
    return {
      status: run.status,
      message: run.message,
      log,
      ...(run.byOpponent === 1 && { isOpponents: true }),
    };
  const scores = valuesOf(store, trial.suite, metric, run);
  const parts = Object.entries(trial.breakdowns).map(([split, figures]) => [
    split,
    figures.map((figure) => ({ figure, title: titleOf(figure), mean: run.figures[figure] })),
  ]);
  return {
    status: "ok",
    mean: run.mean,
    stdev: run.stdev,
    ci95: intervalOf(run.resampledMeans),
    ...reachedShares([metric], (figure) => run.figures[figure]),
    histogram: histogramOf(scores),
    ...extremesOf(scores, metric.better),
    breakdowns: Object.fromEntries(parts),
    log,
  };
}

/** Of equal scores, the earlier episode comes first. */
export function extremesOf(scores: readonly number[], better: Metric["better"]) {
  const highest = (sign: number) => {
    const top: ScoredEpisode[] = [];
    for (const [episode, score] of scores.entries()) {
      const place = top.findLastIndex((other) => sign * other.score >= sign * score) + 1;
      if (place < EXTREMES) top.splice(place, 0, { episode, score });
      if (top.length > EXTREMES) top.pop();
    }
    return top;
  };
  const sign = better === "higher" ? 1 : -1;
  return { worst: highest(-sign), best: highest(sign) };
}

/** Bins have a round width, since whole scores would otherwise fill them unevenly. */
export function histogramOf(scores: readonly number[]): Bin[] {
  const low = scores.reduce((least, score) => Math.min(least, score));
  const high = scores.reduce((most, score) => Math.max(most, score));
  const wanted = Math.min(MOST_BINS, Math.ceil(2 * Math.sqrt(scores.length)));
  const least = Math.max((high - low) / wanted, scores.every(Number.isInteger) ? 1 : 1e-6);
  const decade = 10 ** Math.floor(Math.log10(least));
  const width = decade * ([1, 2, 5].find((step) => step * decade >= least) ?? 10);
  const first = Math.floor(low / width);
  const bins = Array.from({ length: Math.floor(high / width) - first + 1 }, (_, index) => ({
    from: (first + index) * width,
    to: (first + index + 1) * width,
    episodes: 0,
  }));
  for (const score of scores) bins[Math.floor(score / width) - first].episodes++;
  return bins;
}
