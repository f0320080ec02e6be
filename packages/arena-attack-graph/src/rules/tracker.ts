import type { Network } from "../scenario/network.ts";

/** The deception tracker: when each detection point fired. Only the defender's side sees it. */
export class Tracker {
  readonly steps: number[][];
  /** For each point, the raw rewards of the steps in which it fired, summed. */
  readonly rewards: Float64Array;

  constructor(private readonly network: Network) {
    this.steps = network.names.detectionPoints.map(() => []);
    this.rewards = new Float64Array(this.steps.length);
  }

  reset(): void {
    for (const steps of this.steps) steps.length = 0;
    this.rewards.fill(0);
  }

  log(point: number, step: number, raw: number): void {
    this.steps[point].push(step);
    this.rewards[point] += raw;
  }

  byName(): Record<string, number[]> {
    return Object.fromEntries(
      this.network.names.detectionPoints.map((name, point) => [name, [...this.steps[point]]]),
    );
  }
}
