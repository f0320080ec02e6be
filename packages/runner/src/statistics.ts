import { Random, streamWords } from "@redoubt/sim-core";

/** Stored runs hold their resampled means, so changing this or the draws below needs a migration. */
export const RESAMPLES = 1000;

/**
 * Of two equal bundles, one wins all of five episodes more often than one time in twenty. So fewer
 * than six tell nothing apart, whatever the bootstrap makes of them.
 */
export const hasInterval = (episodes: number) => episodes >= 6;

export type Interval = [low: number, high: number];

export function meanOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index];
  return sum / values.length;
}

/** The sample standard deviation, as the challenge reports it; 0 for one value. */
export function stdevOf(values: Float64Array): number {
  const mean = meanOf(values);
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return Math.sqrt(squares / Math.max(1, values.length - 1));
}

/**
 * The bootstrap: the means of samples drawn from the episodes with replacement. Runs of one length
 * draw the same episodes, so a sum or difference of their results is the paired bootstrap.
 */
export function resampleMeans(scores: Float64Array): Float64Array {
  const random = new Random(streamWords(0, 0, "bootstrap", 1));
  const means = new Float64Array(RESAMPLES);
  for (let sample = 0; sample < RESAMPLES; sample++) means[sample] = resampleMean(scores, random);
  return means;
}

function resampleMean(scores: Float64Array, random: Random): number {
  let sum = 0;
  for (let draw = 0; draw < scores.length; draw++) sum += scores[random.below(scores.length)];
  return sum / scores.length;
}

const TAIL = RESAMPLES * 0.025;

/** The middle 95% of resampled means. */
export function intervalOf(resampled: Float64Array): Interval {
  const sorted = resampled.toSorted();
  return [sorted[TAIL - 1], sorted[RESAMPLES - TAIL]];
}

/** Whether the 95% interval of the paired difference leaves out 0. */
export function canTellApart(a: Float64Array, b: Float64Array): boolean {
  let notAbove = 0;
  let notBelow = 0;
  for (let sample = 0; sample < RESAMPLES; sample++) {
    notAbove += +(a[sample] <= b[sample]);
    notBelow += +(a[sample] >= b[sample]);
    if (notAbove >= TAIL && notBelow >= TAIL) return false;
  }
  return true;
}
