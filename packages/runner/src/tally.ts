import type { Chunk, EnvironmentSpec } from "@redoubt/sim-core";
import { type Interval, intervalOf, meanOf, resampleMeans, stdevOf } from "./statistics.ts";

export interface Success {
  status: "ok";
  /** Each episode's value of the arena's metric. */
  scores: Float64Array;
  mean: number;
  stdev: number;
  ci95: Interval;
  resampledMeans: Float64Array;
  /** The mean of each figure. */
  figures: Record<string, number>;
  spec: EnvironmentSpec;
}

/** Gathers a run's chunks into its result. */
export class Tally {
  private readonly metric: number;
  private readonly scores: Float64Array;
  private readonly sums: Float64Array;

  constructor(
    private readonly spec: EnvironmentSpec,
    metric: string,
    episodes: number,
  ) {
    this.metric = spec.figures.indexOf(metric);
    this.scores = new Float64Array(episodes);
    this.sums = new Float64Array(spec.figures.length);
  }

  add({ first, count }: Chunk, figures: Float64Array): void {
    const width = this.sums.length;
    for (let row = 0; row < count; row++)
      this.scores[first + row] = figures[row * width + this.metric];
    for (let cell = 0; cell < figures.length; cell++) this.sums[cell % width] += figures[cell];
  }

  summary(): Success {
    const { spec, scores, sums } = this;
    const resampledMeans = resampleMeans(scores);
    return {
      status: "ok",
      scores,
      mean: meanOf(scores),
      stdev: stdevOf(scores),
      ci95: intervalOf(resampledMeans),
      resampledMeans,
      figures: Object.fromEntries(
        spec.figures.map((name, index) => [name, sums[index] / scores.length]),
      ),
      spec,
    };
  }
}
