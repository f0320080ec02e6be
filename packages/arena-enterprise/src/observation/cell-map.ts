import { type AgentSpec, lengthOf } from "@redoubt/sim-core";
import { NONE, SIGNAL_COUNT } from "../rules/codes.ts";
import type { View } from "./view.ts";

/** Where the views put each thing that they show: an index into an observation, or `NONE`. */
export function mapCells(views: readonly View[], specs: readonly AgentSpec[], size: number) {
  const { slots, zones, defenderCount } = views[0].rules;
  const table = (length: number) => new Int32Array(length).fill(NONE);
  const cells = {
    // By defender.
    phase: table(defenderCount),
    messages: table(defenderCount),
    outcome: table(defenderCount),
    // By zone, in the observation of the zone's defender.
    zone: table(zones.length),
    blocks: table(zones.length),
    policy: table(zones.length),
    /** By host and signal, likewise. */
    signal: table(zones.length * slots * SIGNAL_COUNT),
  };

  for (const { defender, panels } of views) {
    // Whatever a wrapper asks for, a defender sees its own zones only.
    const isOwn = (zone: number | null): zone is number =>
      zone !== null && zones[zone].defender === defender;
    for (const panel of panels) {
      const { offset } = specs[defender].observation.fields[panel.name];
      if (panel.shows === "signal") {
        for (const [place, zone] of panel.zones.entries()) {
          for (let position = 0; isOwn(zone) && position < slots; position++) {
            const host = zone * slots + position;
            cells.signal[host * SIGNAL_COUNT + Math.log2(panel.signal)] =
              offset + place * slots + position;
          }
        }
      } else if ("zone" in panel) {
        if (isOwn(panel.zone)) cells[panel.shows][panel.zone] = offset;
      } else if (panel.shows !== "zeros") cells[panel.shows][defender] = offset;
    }
  }

  const lengths = specs.map(({ observation }) => lengthOf(observation));
  const starts = lengths.map((_, end) => size * lengths.slice(0, end).reduce((a, b) => a + b, 0));
  return {
    firstCell: (defender: number, slot: number) => starts[defender] + slot * lengths[defender],
    phaseCell: (defender: number) => cells.phase[defender],
    messagesCell: (defender: number) => cells.messages[defender],
    outcomeCell: (defender: number) => cells.outcome[defender],
    zoneCell: (zone: number) => cells.zone[zone],
    blocksCell: (zone: number) => cells.blocks[zone],
    policyCell: (zone: number) => cells.policy[zone],
    signalCell: (host: number, bit: number) => cells.signal[host * SIGNAL_COUNT + bit],
  };
}
