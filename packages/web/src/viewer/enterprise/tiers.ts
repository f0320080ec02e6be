import type { Recording } from "@redoubt/arena-enterprise";

/** The zones that have hosts, in rows by how many zones an attacker must cross to reach them. */
export function tiersOf({ zones, hosts }: Recording): number[][] {
  const unplaced = new Set(hosts.map(({ zone }) => zone));
  const take = (wanted: number[]) => wanted.filter((zone) => unplaced.delete(zone));
  const tiers: number[][] = [];
  let tier = take([...unplaced].filter((zone) => zones[zone].isEntrance));
  while (tier.length > 0 || unplaced.size > 0) {
    if (tier.length === 0) tier = take([...unplaced]);
    tiers.push(tier);
    tier = take(tier.flatMap((zone) => zones[zone].knows));
  }
  return tiers;
}
