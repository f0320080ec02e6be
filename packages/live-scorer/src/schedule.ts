import { createHmac } from "node:crypto";

/** All in milliseconds. */
export interface Calendar {
  start: number;
  end: number | null;
  period: number;
}

export interface Schedule extends Calendar {
  /** The longest that a round's checks can take. */
  margin: number;
}

export const opensAt = ({ start, period }: Calendar, round: number) => start + round * period;

/** The round whose window holds `time`: negative before the start. */
export const roundAt = ({ start, period }: Calendar, time: number) =>
  Math.floor((time - start) / period);

/** Only windows that close by the end are played. */
export const roundCount = (schedule: Calendar) =>
  schedule.end === null ? Infinity : roundAt(schedule, schedule.end);

/**
 * The check instant of a round, as seen at `now`, or undefined if no time is left before the margin.
 *
 * An instant that has passed is followed by another, drawn from the time after it. The first that is
 * still ahead is uniform over the time left, and every restart before it finds the same one.
 */
export function instantOf(
  schedule: Schedule,
  seed: Uint8Array,
  round: number,
  now: number,
): number | undefined {
  const latest = opensAt(schedule, round + 1) - schedule.margin;
  if (now >= latest) return undefined;
  let instant = opensAt(schedule, round);
  let draws = 0;
  do {
    const digest = createHmac("sha256", seed).update(`${round} ${draws++}`).digest("hex");
    instant += 1 + Number(BigInt(`0x${digest}`) % BigInt(latest - instant));
  } while (instant <= now);
  return instant;
}

/** The first round from `first` on that can still be checked. After the last, there is no instant. */
export function nextCheck(
  schedule: Schedule,
  seed: Uint8Array,
  first: number,
  now: number,
): { round: number; instant?: number } {
  const count = roundCount(schedule);
  for (let round = Math.max(first, roundAt(schedule, now)); round < count; round++) {
    const instant = instantOf(schedule, seed, round, now);
    if (instant !== undefined) return { round, instant };
  }
  return { round: count };
}
