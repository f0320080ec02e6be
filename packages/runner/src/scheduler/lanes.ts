/** A chunk cannot be paused. Once it has taken this long, others may use a spare lane beside it. */
export const SLOW_SECONDS = 3;

export interface UnderWay {
  owner?: string;
  /** When it began, by `performance.now()`. */
  since: number;
}

/** Tells whether an owner may start a chunk beside those. Undefined if nobody may. */
export function roomIn(
  lanes: number,
  busy: readonly UnderWay[],
  slowSeconds = SLOW_SECONDS,
): ((owner?: string) => boolean) | undefined {
  const slowSince = performance.now() - 1000 * slowSeconds;
  const slow = busy.filter(({ since }) => since < slowSince);
  if (busy.length - slow.length >= lanes || busy.length >= 2 * lanes) return undefined;
  const slowOwners = new Set(slow.map(({ owner }) => owner));
  return (owner) => busy.length < lanes || !slowOwners.has(owner);
}
