import type { Random } from "@redoubt/sim-core";
import { NONE, type Rules } from "../scenario/compile.ts";
import type { AttackerId, By, DefenderId, HostId, Slot, TypedBy, ZoneId } from "./ids.ts";

/**
 * The zones and hosts of every episode in a batch. Like every other part of the simulator, it is a
 * closure over arrays that span the batch: they stay in the processor's cache, and V8 compiles their
 * addresses into the code. The ids of `ids.ts` index them.
 */
export function createNetwork(rules: Rules, size: number) {
  const { slots: zoneSize, serverSlots: maxServers, optionalServices } = rules;
  const zonesPerEpisode = rules.zones.length;
  const hostsPerEpisode = zonesPerEpisode * zoneSize;
  const zoneCount = size * zonesPerEpisode;
  const hostCount = size * hostsPerEpisode;

  const slotOf = Int32Array.from({ length: zoneCount }, (_, zone) => zone / zonesPerEpisode);
  const playerOf = (role: "defender" | "attacker", perEpisode: number) =>
    slotOf.map((slot, zone) => {
      const player = rules.zones[zone % zonesPerEpisode][role];
      return player === NONE ? NONE : slot * perEpisode + player;
    });
  const serverCount: By<ZoneId> = new Int32Array(zoneCount);
  const userCount: By<ZoneId> = new Int32Array(zoneCount);
  /** For each zone, a row with 1 for each zone of its episode that it blocks. */
  const blocks = new Uint8Array(zoneCount * zonesPerEpisode);
  const isPresent: TypedBy<HostId, Uint8Array> = new Uint8Array(hostCount);
  /** The real services of each host. */
  const installed: By<HostId> = new Int32Array(hostCount);

  /** The tick being played, or between ticks the next one; and its latest phase. */
  const tick: TypedBy<Slot> = new Int32Array(size);
  const phase: TypedBy<Slot> = new Int32Array(size);
  const live: TypedBy<Slot, Uint8Array> = new Uint8Array(size);

  const firstZone = (slot: Slot): ZoneId => slot * zonesPerEpisode;
  const zoneIndex = (zone: ZoneId) => zone % zonesPerEpisode;
  const blockCell = (zone: ZoneId, other: ZoneId) => zone * zonesPerEpisode + zoneIndex(other);

  /** A random subset of the optional services, of a random size. */
  function drawServices(random: Random): number {
    const { min, max } = rules.scenario.hosts.optionalServices;
    let wanted = random.between(min, max);
    let services = 0;
    for (let index = 0; index < optionalServices.length; index++) {
      const isTaken = +(random.below(optionalServices.length - index) < wanted);
      services |= isTaken * optionalServices[index];
      wanted -= isTaken;
    }
    return services;
  }

  function reset(slot: Slot, random: Random): void {
    for (const { index, servers, users, services } of rules.zones) {
      const zone: ZoneId = firstZone(slot) + index;
      serverCount[zone] = random.between(servers.min, servers.max);
      userCount[zone] = random.between(users.min, users.max);
      for (let position = 0; position < zoneSize; position++) {
        const present =
          position < maxServers
            ? position < serverCount[zone]
            : position - maxServers < userCount[zone];
        isPresent[zone * zoneSize + position] = +present;
        installed[zone * zoneSize + position] = present ? services | drawServices(random) : 0;
      }
    }
    blocks.fill(0, slot * zonesPerEpisode ** 2, (slot + 1) * zonesPerEpisode ** 2);
  }

  return {
    rules,
    size,
    zonesPerEpisode,
    hostsPerEpisode,
    zoneCount,
    hostCount,
    slotOf: slotOf as By<ZoneId, Slot>,
    defenderOf: playerOf("defender", rules.defenderCount) as By<ZoneId, DefenderId>,
    attackerOf: playerOf("attacker", rules.attackerCount) as By<ZoneId, AttackerId>,
    serverCount,
    userCount,
    blocks,
    isPresent,
    installed,
    tick,
    phase,
    live,
    memory: { parts: [serverCount, userCount, blocks, isPresent, installed, tick, phase, live] },

    firstZone,
    zoneIndex,
    blockCell,
    reset,
    zoneOf: (host: HostId): ZoneId => (host / zoneSize) | 0,
    isServer: (host: HostId) => host % zoneSize < maxServers,
    firstHost: (slot: Slot): HostId => slot * hostsPerEpisode,
    firstServer: (zone: ZoneId): HostId => zone * zoneSize,
    firstUser: (zone: ZoneId): HostId => zone * zoneSize + maxServers,
    hostCountOf: (zone: ZoneId) => serverCount[zone] + userCount[zone],
    /** A zone's `index`-th present host, servers first. */
    hostAt: (zone: ZoneId, index: number): HostId =>
      zone * zoneSize +
      (index < serverCount[zone] ? index : index - serverCount[zone] + maxServers),
  };
}

export type BatchNetwork = ReturnType<typeof createNetwork>;
