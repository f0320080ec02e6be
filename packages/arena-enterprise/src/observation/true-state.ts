import { type ArraySpec, packFields } from "@redoubt/sim-core";
import type { Engine } from "../engine/engine.ts";
import { HostMark } from "../rules/codes.ts";
import type { Rules } from "../scenario/compile.ts";

/** Fields with one value, from 0 to 1, for each position of each zone. An absent host reads 0. */
const HOST_FIELDS = [
  "present",
  "held",
  "anchored",
  "root",
  "userFile",
  "rootFile",
  "decoy",
  "impacted",
  "failureOdds",
];

export function describeState({ scenario, zones, slots, ticks, defenderCount }: Rules): ArraySpec {
  const longestAction = Math.max(...Object.values(scenario.blue.durations));
  return {
    type: "float32",
    ...packFields([
      { name: "tick", length: 1, high: ticks },
      { name: "phase", length: 1, high: scenario.phaseTicks.length - 1 },
      { name: "busyTicks", length: defenderCount, high: longestAction - 1 },
      { name: "blocks", length: zones.length ** 2, high: 1 },
      ...HOST_FIELDS.map((name) => ({ name, length: zones.length * slots, high: 1 })),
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
  const { tick, phase, busyTicks, blocks, present, failureOdds } = fields;
  into[tick.offset] = core.tick(slot);
  into[phase.offset] = core.phase(slot);
  for (let defender = 0; defender < busyTicks.length; defender++)
    into[busyTicks.offset + defender] = core.ticksLeft(slot, defender);
  for (let zone = 0, cell = blocks.offset; zone < zoneCount; zone++)
    for (let other = 0; other < zoneCount; other++) into[cell++] = core.blocks(slot, zone, other);

  const { offset, length } = present;
  into.fill(0, offset, offset + HOST_FIELDS.length * length);
  for (let host = 0; host < length; host++) {
    const marks = core.hostMarks(slot, host) & ~HostMark.Phished;
    for (let left = marks; left !== 0; left &= left - 1)
      into[offset + (31 - Math.clz32(left & -left)) * length + host] = 1;
    if (marks & HostMark.Worn) into[failureOdds.offset + host] = core.failureOdds(slot, host);
  }
}
