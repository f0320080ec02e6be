import type { Frame, Recording } from "@redoubt/arena-enterprise";

export type Paid = Frame["penalties"][number] & { tick: number };

const sumOf = (penalties: readonly Paid[]) =>
  penalties.reduce((sum, { points }) => sum + points, 0);

/** The penalties in groups, the dearest first. Of equals, the earlier comes first. */
export function dearestBy<Key extends keyof Paid>(penalties: readonly Paid[], key: Key) {
  return [...Map.groupBy(penalties, (paid) => paid[key]).values()]
    .map((all) => ({ ...all[0], all, points: sumOf(all) }))
    .sort((a, b) => a.points - b.points);
}

export const penaltiesOf = ({ frames }: Recording): Paid[] =>
  frames.flatMap(({ penalties }, tick) => penalties.map((paid) => ({ ...paid, tick })));

export const worstTicks = (recording: Recording) => dearestBy(penaltiesOf(recording), "tick");
