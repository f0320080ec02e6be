import { resampleMeans, type Suite, stdevOf } from "@redoubt/runner";
import type { Metric } from "@redoubt/sim-core";
import type { Store, StoredRun, StoredScore } from "@redoubt/store";

/** Every episode's value of one of the suite's metrics, in order. */
export function valuesOf(
  store: Store,
  { metrics }: Suite,
  { figure }: Metric,
  run: StoredRun & StoredScore,
): number[] {
  return figure === metrics[0].figure
    ? store.runs.scoresOf(run.id)
    : store.runs.columnOf(run.id, Object.keys(run.figures).indexOf(figure));
}

/** The run as if it had been scored by that metric. */
export function scoredBy(
  store: Store,
  suite: Suite,
  metric: Metric,
  run: StoredRun | undefined,
): StoredRun | undefined {
  if (run?.status !== "ok" || metric.figure === suite.metrics[0].figure) return run;
  if (metric.negates !== undefined && !(metric.figure in run.figures)) {
    const other = scoredBy(store, suite, { ...metric, figure: metric.negates }, run) as typeof run;
    const resampledMeans = other.resampledMeans.map((mean) => 0 - mean);
    return { ...other, mean: 0 - other.mean, resampledMeans };
  }
  const values = Float64Array.from(valuesOf(store, suite, metric, run));
  return {
    ...run,
    mean: run.figures[metric.figure],
    stdev: stdevOf(values),
    resampledMeans: resampleMeans(values),
  };
}
