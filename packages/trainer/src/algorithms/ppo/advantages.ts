/** Decisions in the order in which they were made, by many seats. Each seat plays one whole episode. */
export interface Trajectories {
  seats: number[];
  ticks: number[];
  values: number[];
  /** What came between a decision and its seat's next, discounted to the decision's tick. */
  rewards: number[];
}

/**
 * Generalised advantage estimation (Schulman et al., 2016), for actions that take time: both
 * `discount` and `lambda` apply once for each tick. Nothing is scored after an episode's end.
 */
export function estimateAdvantages(
  { seats, ticks, values, rewards }: Trajectories,
  discount: number,
  lambda: number,
): Float64Array {
  const advantages = new Float64Array(seats.length);
  const nextOfSeat: number[] = [];
  for (let now = seats.length - 1; now >= 0; now--) {
    const next = nextOfSeat[seats[now]];
    nextOfSeat[seats[now]] = now;
    advantages[now] = rewards[now] - values[now];
    if (next === undefined) continue;
    const duration = ticks[next] - ticks[now];
    advantages[now] +=
      discount ** duration * (values[next] + lambda ** duration * advantages[next]);
  }
  return advantages;
}
