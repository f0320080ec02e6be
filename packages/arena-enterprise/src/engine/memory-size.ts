import { checkBatchBytes } from "@redoubt/sim-core";
import type { Rules } from "../scenario/compile.ts";

/** About what the core takes for each of these. */
const BYTES = { host: 100, belief: 3, reachableServer: 8, player: 2000, episode: 8000 };

/** The tables that all episodes share take about as much as this many do. */
const SHARED = 4;

/** Bytes enough for nearly any play of `size` episodes. A batch that is too large is refused. */
export function memoryFor(rules: Rules, size: number): number {
  const { zones, slots, serverSlots, attackerCount, defenderCount } = rules;
  const reachableZones = zones
    .map(({ phases }) => 1 + Math.max(...phases.map(({ partners }) => partners.length)))
    .reduce((sum, count) => sum + count);
  const perEpisode =
    zones.length * slots * (BYTES.host + attackerCount * BYTES.belief) +
    reachableZones * serverSlots * BYTES.reachableServer +
    (attackerCount + defenderCount) * BYTES.player +
    BYTES.episode;
  checkBatchBytes(size, perEpisode);
  return Math.min(2 ** 30, 2 * (size + SHARED) * perEpisode);
}
