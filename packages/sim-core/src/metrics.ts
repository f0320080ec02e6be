import type { Metric } from "./contract.ts";
import { InputError, unknownName } from "./errors.ts";

/** The metric with that figure, or by default the first. */
export function findMetric(metrics: readonly Metric[], by?: string): Metric {
  const metric = by === undefined ? metrics[0] : metrics.find(({ figure }) => figure === by);
  if (metric) return metric;
  throw new InputError(
    unknownName("metric", by as string, new Set(metrics.map(({ figure }) => figure))),
  );
}
