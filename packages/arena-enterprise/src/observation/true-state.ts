import { type ArraySpec, packFields } from "@redoubt/sim-core";
import type { Engine } from "../rules/engine.ts";
import type { HostId, Slot } from "../rules/ids.ts";
import { Signal } from "../rules/signals.ts";
import type { World } from "../rules/world.ts";
import type { Rules } from "../scenario/compile.ts";

/** Fields with one value, from 0 to 1, for each position of each zone. An absent host reads 0. */
export const HOST_FIELDS = {
  present: () => true,
  held: ({ footholds }, host) => footholds.isHeld[host],
  anchored: ({ footholds }, host) => footholds.allOn(host).some(({ isAnchor }) => isAnchor),
  root: ({ footholds }, host) => footholds.isRooted[host],
  userFile: ({ sensors }, host) => (sensors.files[host] & Signal.UserFile) !== 0,
  rootFile: ({ sensors }, host) => (sensors.files[host] & Signal.RootFile) !== 0,
  decoy: ({ services, rules }, host) => (services.running[host] & rules.decoyServices) !== 0,
  impacted: ({ services, network }, host) =>
    (network.installed[host] & ~services.running[host]) !== 0,
  failureOdds: ({ services }, host) => services.failureOdds[host],
} satisfies Record<string, (world: World, host: HostId) => number | boolean>;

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
  { world, blue }: Engine,
  slot: Slot,
  { fields }: ArraySpec,
  into: Float32Array,
): void {
  const { network } = world;
  const { tick, phase, blocks } = network;
  const rows = { tick, phase, busyTicks: blue.ticksLeft, blocks };
  for (const [name, values] of Object.entries(rows)) {
    const { offset, length } = fields[name];
    into.set(values.subarray(slot * length, (slot + 1) * length), offset);
  }
  for (const [name, read] of Object.entries(HOST_FIELDS)) {
    const { offset, length } = fields[name];
    for (let index = 0, host = network.firstHost(slot); index < length; index++, host++) {
      into[offset + index] = network.isPresent[host] === 1 ? Number(read(world, host)) : 0;
    }
  }
}
