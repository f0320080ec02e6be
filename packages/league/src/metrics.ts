import { resampleMeans, stdevOf } from "@redoubt/runner";
import { InputError, type Metric, unknownName } from "@redoubt/sim-core";
import type { Store, StoredRun } from "@redoubt/store";

/** The metric with that figure, or by default the first. */
export function findMetric(metrics: readonly Metric[], by?: string): Metric {
  const metric = by === undefined ? metrics[0] : metrics.find(({ figure }) => figure === by);
  if (metric) return metric;
  throw new InputError(
    unknownName("metric", by as string, new Set(metrics.map(({ figure }) => figure))),
  );
}

/** The run as if it had been scored by another of its figures. */
export function scoredBy(store: Store, run: StoredRun, { figure }: Metric): StoredRun {
  if (run.status !== "ok") return run;
  const values = Float64Array.from(
    store.columnOf(run.id, Object.keys(run.figures).indexOf(figure)),
  );
  return {
    ...run,
    mean: run.figures[figure],
    stdev: stdevOf(values),
    resampledMeans: resampleMeans(values),
  };
}
