import { type Interval, meanOf, stdevOf } from "@redoubt/runner";

/** A mean over trainings. One alone has no interval. */
export interface Estimate {
  mean: number;
  ci95?: Interval;
}

/** By Student's t, since a bootstrap of three or five values is far too narrow. */
export function estimateOf(values: readonly number[]): Estimate {
  const mean = meanOf(values);
  if (values.length < 2) return { mean };
  const error = stdevOf(Float64Array.from(values)) / Math.sqrt(values.length);
  const margin = criticalT(values.length - 1) * error;
  return { mean, ci95: [mean - margin, mean + margin] };
}

/** With t = √n tan θ, the density is in proportion to cos θ to the power n − 1, which is summed here. */
function criticalT(degrees: number): number {
  const STEPS = 200_000;
  const step = Math.PI / 2 / STEPS;
  const density = (at: number) => Math.cos((at + 0.5) * step) ** (degrees - 1);
  let left = 0;
  for (let at = 0; at < STEPS; at++) left += 0.95 * density(at);
  let at = 0;
  while (left > density(at)) left -= density(at++);
  return Math.sqrt(degrees) * Math.tan((at + left / density(at)) * step);
}
