import { findNamed } from "../input/names.ts";

/** A figure by which submissions can be ranked. */
export interface Metric {
  figure: string;
  /** Such as "Steps to the goal". */
  title: string;
  better: "higher" | "lower";
  /** For a time to some event: the figure that is 1 if it came. An episode without it counts as its limit. */
  reachedIf?: string;
  /** If it is the negative of another figure, which then serves where a script played its side. */
  negates?: string;
}

/** The metric with that figure, or by default the first. */
export function findMetric(metrics: readonly Metric[], by?: string): Metric {
  return by === undefined ? metrics[0] : findNamed("metric", by, metrics, ({ figure }) => figure);
}

/** One figure divided by another. It is taken over all of a run's episodes, since one may have no divisor. */
export interface Measure {
  name: string;
  title: string;
  of: string;
  per: string;
}
