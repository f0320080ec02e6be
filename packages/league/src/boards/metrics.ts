import { resampleMeans, stdevOf } from "@redoubt/runner";
import type { Metric } from "@redoubt/sim-core";
import type { Store, StoredRun } from "@redoubt/store";

/** The run as if it had been scored by another of its figures. */
export function scoredBy(store: Store, run: StoredRun, { figure }: Metric): StoredRun {
  if (run.status !== "ok") return run;
  const values = Float64Array.from(
    store.runs.columnOf(run.id, Object.keys(run.figures).indexOf(figure)),
  );
  return {
    ...run,
    mean: run.figures[figure],
    stdev: stdevOf(values),
    resampledMeans: resampleMeans(values),
  };
}
