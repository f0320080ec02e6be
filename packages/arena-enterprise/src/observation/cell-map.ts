import { type AgentSpec, lengthOf } from "@redoubt/sim-core";
import { bitIndex, SIGNAL_COUNT } from "../rules/signals.ts";
import { NONE, type Rules } from "../scenario/compile.ts";
import type { View } from "./view.ts";

/** Where the views put each thing that they show: an index into an observation, or `NONE`. */
export function mapCells(rules: Rules, views: readonly View[], specs: readonly AgentSpec[]) {
  const { slots, zones, defenderCount } = rules;
  const table = (length: number) => new Int32Array(length).fill(NONE);
  const cellMap = {
    lengths: Int32Array.from(specs, ({ observation }) => lengthOf(observation)),
    // By defender.
    phase: table(defenderCount),
    messages: table(defenderCount),
    outcome: table(defenderCount),
    // By zone index, in the observation of the zone's defender.
    zone: table(zones.length),
    blocks: table(zones.length),
    policy: table(zones.length),
    /** By host and signal, likewise. */
    signal: table(zones.length * slots * SIGNAL_COUNT),
    /** The signals that any view shows. */
    signals: 0,
  };

  for (const { defender, panels } of views) {
    // Whatever a wrapper asks for, a defender sees its own zones only.
    const isOwn = (zone: number | null): zone is number =>
      zone !== null && zones[zone].defender === defender;
    for (const panel of panels) {
      const { offset } = specs[defender].observation.fields[panel.name];
      if (panel.shows === "signal") {
        cellMap.signals |= panel.signal;
        for (const [place, zone] of panel.zones.entries()) {
          for (let position = 0; isOwn(zone) && position < slots; position++) {
            const host = zone * slots + position;
            cellMap.signal[host * SIGNAL_COUNT + bitIndex(panel.signal)] =
              offset + place * slots + position;
          }
        }
      } else if ("zone" in panel) {
        if (isOwn(panel.zone)) cellMap[panel.shows][panel.zone] = offset;
      } else if (panel.shows !== "zeros") cellMap[panel.shows][defender] = offset;
    }
  }
  return cellMap;
}
