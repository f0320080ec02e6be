// Odds as whole numbers, which compare sooner than fractions do, and with the same result.

import type { Random } from "../../sim-core/src/random/random.ts";

/** `random.next()`, times 2³². */
export function roll(random: Random): i64 {
  return <u32>random.word();
}

/** Rolls are below it with those odds. */
export function threshold(odds: f64): i64 {
  return <i64>ceil(odds * 4294967296);
}

/** For each weight but the last, the roll at which a draw passes on to the next. */
export function thresholdsOf(weights: f64[]): StaticArray<i64> {
  const total = weights.reduce<f64>((sum: f64, weight: f64) => sum + weight, 0);
  const thresholds = new StaticArray<i64>(max(0, weights.length - 1));
  let reached: f64 = 0;
  for (let index = 0; index < thresholds.length; index++) {
    reached += weights[index];
    thresholds[index] = threshold(reached / total);
  }
  return thresholds;
}
