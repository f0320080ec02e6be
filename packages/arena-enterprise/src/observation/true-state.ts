import { type ArraySpec, packFields } from "@redoubt/sim-core";
import { footholdsOn } from "../engine/core.ts";
import type { Engine } from "../engine/engine.ts";
import { Signal } from "../rules/codes.ts";
import type { Rules } from "../scenario/compile.ts";

/** Fields with one value, from 0 to 1, for each position of each zone. An absent host reads 0. */
export const HOST_FIELDS = {
  present: () => true,
  held: ({ core }, slot, host) => core.firstFoothold(slot, host) !== 0,
  anchored: ({ core }, slot, host) => footholdsOn(core, slot, host).some((on) => on.isAnchor),
  root: ({ core }, slot, host) => core.isRooted(slot, host),
  userFile: ({ core }, slot, host) => (core.files(slot, host) & Signal.UserFile) !== 0,
  rootFile: ({ core }, slot, host) => (core.files(slot, host) & Signal.RootFile) !== 0,
  decoy: ({ core, rules }, slot, host) => (core.running(slot, host) & rules.decoyServices) !== 0,
  impacted: ({ core }, slot, host) =>
    (core.installed(slot, host) & ~core.running(slot, host)) !== 0,
  failureOdds: ({ core }, slot, host) => core.failureOdds(slot, host),
} satisfies Record<string, (engine: Engine, slot: number, host: number) => number | boolean>;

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
  engine: Engine,
  slot: number,
  { fields }: ArraySpec,
  into: Float32Array,
) {
  const { core } = engine;
  const zoneCount = engine.rules.zones.length;
  function write(name: string, read: (index: number) => number): void {
    const { offset, length } = fields[name];
    for (let index = 0; index < length; index++) into[offset + index] = read(index);
  }
  write("tick", () => core.tick(slot));
  write("phase", () => core.phase(slot));
  write("busyTicks", (defender) => core.ticksLeft(slot, defender));
  write("blocks", (cell) => core.blocks(slot, Math.floor(cell / zoneCount), cell % zoneCount));
  for (const [name, read] of Object.entries(HOST_FIELDS))
    write(name, (host) => (core.isPresent(slot, host) ? Number(read(engine, slot, host)) : 0));
}
