import { type AgentSpec, lengthOf } from "@redoubt/sim-core";
import { bitIndex, SIGNAL_COUNT } from "../rules/signals.ts";
import { NONE, type Rules } from "../scenario/compile.ts";
import type { View } from "./view.ts";

/** Where the views put each thing that they show: an index into an observation, or `NONE`. */
export function mapScreens(rules: Rules, views: readonly View[], specs: readonly AgentSpec[]) {
  const { slots, zones, defenderCount } = rules;
  const table = (length: number) => new Int32Array(length).fill(NONE);
  const screens = {
    lengths: Int32Array.from(specs, ({ observation }) => lengthOf(observation)),
    // By defender.
    phase: table(defenderCount),
    messages: table(defenderCount),
    outcome: table(defenderCount),
    // By zone index, on the screen of the zone's defender.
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
        screens.signals |= panel.signal;
        for (const [place, zone] of panel.zones.entries()) {
          for (let slot = 0; isOwn(zone) && slot < slots; slot++) {
            const host = zone * slots + slot;
            screens.signal[host * SIGNAL_COUNT + bitIndex(panel.signal)] =
              offset + place * slots + slot;
          }
        }
      } else if ("zone" in panel) {
        if (isOwn(panel.zone)) screens[panel.shows][panel.zone] = offset;
      } else if (panel.shows !== "zeros") screens[panel.shows][defender] = offset;
    }
  }
  return screens;
}
