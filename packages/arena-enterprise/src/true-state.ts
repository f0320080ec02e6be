import { type ArraySpec, packFields } from "@redoubt/sim-core";
import type { Episode } from "./episode.ts";
import type { Host } from "./network.ts";
import type { Rules } from "./rules.ts";
import { Signal } from "./signals.ts";

/** Fields with one value, from 0 to 1, for each host id. An absent slot reads 0. */
const HOST_FIELDS: Record<string, (host: Host, rules: Rules) => number | boolean> = {
  present: () => true,
  held: (host) => host.footholds.length > 0,
  anchored: (host) => host.footholds.some(({ isAnchor }) => isAnchor),
  root: (host) => host.root !== null,
  userFile: (host) => (host.files & Signal.UserFile) !== 0,
  rootFile: (host) => (host.files & Signal.RootFile) !== 0,
  decoy: (host, rules) => (host.running & rules.decoyServices) !== 0,
  impacted: (host) => host.isImpacted,
  failureOdds: (host) => host.failureOdds,
};

export function describeState({ scenario, zones, slots, ticks, defenderCount }: Rules): ArraySpec {
  const longestAction = Math.max(...Object.values(scenario.blue.durations));
  return {
    type: "float32",
    ...packFields([
      { name: "tick", length: 1, high: ticks },
      { name: "phase", length: 1, high: scenario.phaseTicks.length - 1 },
      { name: "busyTicks", length: defenderCount, high: longestAction - 1 },
      { name: "blocks", length: zones.length ** 2, high: 1 },
      ...Object.keys(HOST_FIELDS).map((name) => ({ name, length: zones.length * slots, high: 1 })),
    ]),
  };
}

export function writeState(
  { world, defenders }: Episode,
  { fields }: ArraySpec,
  into: Float32Array,
): void {
  into[fields.tick.offset] = world.tick;
  into[fields.phase.offset] = world.phase;
  for (const [index, { dueTick }] of defenders.entries()) {
    into[fields.busyTicks.offset + index] = Math.max(0, dueTick + 1 - world.tick);
  }
  for (const { index, blocks } of world.zones)
    into.set(blocks, fields.blocks.offset + index * blocks.length);
  for (const [name, read] of Object.entries(HOST_FIELDS)) {
    let cell = fields[name].offset;
    for (const host of world.hosts)
      into[cell++] = host === null ? 0 : Number(read(host, world.rules));
  }
}
