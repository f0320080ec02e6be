import { MASKED, type Values } from "@redoubt/sim-core";
import type { Layout } from "../observation/layout.ts";

/** One of the defender's zones, and another: the actions on that pair, and its cells of the observation. */
interface Pair {
  block: number;
  allow: number;
  blocked: number;
  forbidden: number;
  isInner: boolean;
}

export const TRAFFIC_CHOICES = [
  "Block the next pair of its own zones",
  "Block the next other pair that policy forbids",
  "Allow the next other pair that policy permits",
];

/** Of the many Blocks and Allows, offers the next of each kind that would change anything. */
export class TrafficChoices {
  private readonly pairs: Pair[];

  constructor(
    { actions, fields, zones, allZones }: Layout,
    private readonly observation: Values,
  ) {
    this.pairs = actions.flatMap(({ kind, zone, target, isPadding }, block) => {
      if (kind !== "block" || isPadding) return [];
      const cellOf = (name: string) =>
        fields[`zone${zones.indexOf(zone as string)}.${name}`].offset +
        allZones.indexOf(target as string);
      const allow = actions.findIndex(
        (other) => other.kind === "allow" && other.zone === zone && other.target === target,
      );
      const isInner = zones.includes(target as string);
      return { block, allow, blocked: cellOf("blocks"), forbidden: cellOf("policy"), isInner };
    });
  }

  /** Writes an action for each of `TRAFFIC_CHOICES`, and returns the share of its own pairs that are blocked. */
  offer(into: Int32Array, first: number): number {
    const { observation } = this;
    let [inner, innerBlocked] = [0, 0];
    into.fill(MASKED, first, first + TRAFFIC_CHOICES.length);
    for (const { block, allow, blocked, forbidden, isInner } of this.pairs) {
      if (isInner) {
        inner++;
        innerBlocked += observation[blocked];
        if (!observation[blocked]) into[first] = block;
      } else if (observation[forbidden] > observation[blocked]) into[first + 1] = block;
      else if (observation[forbidden] < observation[blocked]) into[first + 2] = allow;
    }
    return innerBlocked / Math.max(1, inner);
  }
}
