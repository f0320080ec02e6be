import { Geometric, type Random, WeightTable } from "@redoubt/sim-core";
import { NONE } from "../scenario/compile.ts";
import type { Scenario } from "../scenario/schema.ts";
import type { By, HostId, Slot, ZoneId } from "./ids.ts";
import { Figure } from "./ledger.ts";
import { Signal } from "./signals.ts";
import type { World } from "./world.ts";

/** The turns of a user that leave a mark if nothing stands in their way. */
enum Rare {
  AccessWithAlert,
  WorkWithAlert,
  WorkWithPhishing,
  WorkWithBoth,
}

function turnOdds({ green }: Scenario) {
  const { falseNetworkAlertOdds: network, falseProcessAlertOdds: alert } = green;
  const { phishingOdds: phishing, activityWeights: weights } = green;
  const total = weights.nothing + weights.access + weights.work;
  const access = weights.access / total;
  const work = weights.work / total;
  const rare = [
    access * network,
    work * alert * (1 - phishing),
    work * (1 - alert) * phishing,
    work * alert * phishing,
  ];
  const routine = Math.max(0, 1 - rare.reduce((sum, odds) => sum + odds));
  return {
    rareTurns: new WeightTable([rare]),
    routineRuns: new Geometric(routine),
    // Given that the turn is not a rare one.
    routineWork: (work * (1 - alert) * (1 - phishing)) / routine,
    routineAccess: (access * (1 - network)) / routine,
  };
}

/**
 * The users. Each takes a turn in every tick, but nearly all turns change nothing. So we skip
 * straight to the next rare turn, and draw routine turns only for the users whose work can fail or
 * whose access can be blocked. The odds of every outcome are exactly those of playing every turn.
 */
export function createGreen(world: World) {
  const { rules, network, ledger, services, sensors, footholds, zonePhases, redStreams } = world;
  const { size, zonesPerEpisode, zoneCount, hostCount, live, tick, slotOf, attackerOf } = network;
  const { serverCount, userCount, blocks, blockCell } = network;
  const { zoneOf, isServer, firstZone, firstHost, firstServer, firstUser } = network;
  const { failureOdds } = services;
  const { incidents } = world;
  const { pay } = ledger;
  const { raise } = sensors;
  const { rareTurns, routineRuns, routineWork, routineAccess } = turnOdds(rules.scenario);

  /** Nothing that blue does touches the first, so every defender meets the same rare turns. */
  const rareStreams: By<Slot, Random> = [];
  const routineStreams: By<Slot, Random> = [];
  /** For each slot, a row of its users. */
  const users: By<number, HostId> = new Int32Array(hostCount);
  const usersIn: By<Slot> = new Int32Array(size);
  /** Counted from the first user's turn in this tick. */
  const nextRareTurn: By<Slot> = new Int32Array(size);
  const lastRareTick: By<HostId> = new Int32Array(hostCount);
  /** For each slot, a row of the users for whom a routine turn can have an effect. */
  const exposed: By<number, HostId> = new Int32Array(hostCount);
  const exposedIn: By<Slot> = new Int32Array(size);
  const exposedPlace: By<HostId> = new Int32Array(hostCount);
  /** Whether a block stands between a zone and a partner, and how many servers it accesses. */
  const isCutOff: By<ZoneId> = new Uint8Array(zoneCount);
  const reachableServers: By<ZoneId> = new Int32Array(zoneCount);

  const isSevered = (zone: ZoneId, other: ZoneId) =>
    (blocks[blockCell(zone, other)] | blocks[blockCell(other, zone)]) === 1;

  const routineTurnsInARow = (slot: Slot) =>
    routineRuns.draw(rareStreams[slot], rules.ticks * usersIn[slot]);

  function takeRareTurn(slot: Slot, user: HostId): void {
    lastRareTick[user] = tick[slot];
    const turn: Rare = rareTurns.draw(0, rareStreams[slot]);
    if (turn === Rare.AccessWithAlert) access(user, rareStreams[slot], true);
    else if (failureOdds[user] > 0 && routineStreams[slot].chance(failureOdds[user]))
      failWork(user);
    else {
      if (turn !== Rare.WorkWithPhishing) {
        raise(user, Signal.ProcessAlert);
        incidents?.push({ kind: "falseProcessAlert", host: user });
      }
      if (turn !== Rare.WorkWithAlert) phish(slot, user);
    }
  }

  function takeRoutineTurns(slot: Slot): void {
    const random = routineStreams[slot];
    const first = firstHost(slot);
    for (let place = first; place < first + exposedIn[slot]; place++) {
      const user = exposed[place];
      if (lastRareTick[user] === tick[slot]) continue;
      const roll = random.next();
      if (roll < routineWork * failureOdds[user]) failWork(user);
      else if (isCutOff[zoneOf(user)] === 1 && roll >= 1 - routineAccess)
        access(user, random, false);
    }
  }

  function failWork(user: HostId): void {
    pay(zonePhases[zoneOf(user)].work, Figure.Work, user);
  }

  /** Only blocks can make it fail: the state of the server's services plays no part. */
  function access(user: HostId, random: Random, raisesFalseAlert: boolean): void {
    const zone = zoneOf(user);
    if (reachableServers[zone] === 0) return;
    const { partners, access: penalty } = zonePhases[zone];
    let server = random.below(reachableServers[zone]);
    let serverZone = zone;
    for (let next = 0; server >= serverCount[serverZone]; next++) {
      server -= serverCount[serverZone];
      serverZone = firstZone(slotOf[zone]) + partners[next];
    }
    const fails = isCutOff[zone] === 1 && isSevered(zone, serverZone);
    if (fails) pay(penalty, Figure.Access, user);
    else if (!raisesFalseAlert) return;
    const host: HostId = firstServer(serverZone) + server;
    raise(host, Signal.NetworkAlert);
    incidents?.push({ kind: fails ? "blockedAccess" : "falseNetworkAlert", host, source: user });
  }

  function phish(slot: Slot, user: HostId): void {
    if (footholds.isHeld[user] === 0 && footholds.anyIn(slot)) {
      footholds.plantAnchor(user, redStreams[attackerOf[zoneOf(user)]]);
    }
  }

  /** Call when a host's services have changed. */
  function noticeHost(host: HostId): void {
    if (isServer(host)) return;
    const zone = zoneOf(host);
    const isExposed = isCutOff[zone] === 1 || (failureOdds[host] > 0 && zonePhases[zone].work > 0);
    if (isExposed === (exposedPlace[host] !== NONE)) return;
    const slot = slotOf[zone];
    if (isExposed) {
      exposedPlace[host] = firstHost(slot) + exposedIn[slot]++;
      exposed[exposedPlace[host]] = host;
    } else {
      const last = exposed[firstHost(slot) + --exposedIn[slot]];
      exposed[exposedPlace[host]] = last;
      exposedPlace[last] = exposedPlace[host];
      exposedPlace[host] = NONE;
    }
  }

  /** Call when a zone's phase, or a block to or from it, has changed. */
  function noticeZone(zone: ZoneId): void {
    isCutOff[zone] = 0;
    reachableServers[zone] = serverCount[zone];
    for (const index of zonePhases[zone].partners) {
      const partner: ZoneId = firstZone(slotOf[zone]) + index;
      if (isSevered(zone, partner)) isCutOff[zone] = 1;
      reachableServers[zone] += serverCount[partner];
    }
    for (let user = 0; user < userCount[zone]; user++) noticeHost(firstUser(zone) + user);
  }

  return {
    noticeHost,
    noticeZone,
    memory: {
      parts: [
        ...[rareStreams, routineStreams, users, usersIn, nextRareTurn, lastRareTick],
        ...[exposed, exposedIn, exposedPlace, isCutOff, reachableServers],
      ],
      resume(isFork: boolean) {
        // The wait for a rare turn has no memory, so drawing it again changes no odds.
        for (let slot: Slot = 0; isFork && slot < size; slot++)
          if (live[slot] === 1) nextRareTurn[slot] = routineTurnsInARow(slot);
      },
    },

    reset(slot: Slot, rare: Random, routine: Random): void {
      rareStreams[slot] = rare;
      routineStreams[slot] = routine;
      usersIn[slot] = exposedIn[slot] = 0;
      for (let zone = firstZone(slot); zone < firstZone(slot) + zonesPerEpisode; zone++) {
        for (let user = firstUser(zone); user < firstUser(zone) + userCount[zone]; user++) {
          users[firstHost(slot) + usersIn[slot]++] = user;
          lastRareTick[user] = exposedPlace[user] = NONE;
        }
      }
      nextRareTurn[slot] = routineTurnsInARow(slot);
    },

    act(): void {
      for (let slot: Slot = 0; slot < size; slot++) {
        if (live[slot] === 0) continue;
        let turn = nextRareTurn[slot];
        for (; turn < usersIn[slot]; turn += 1 + routineTurnsInARow(slot)) {
          takeRareTurn(slot, users[firstHost(slot) + turn]);
        }
        nextRareTurn[slot] = turn - usersIn[slot];
        if (exposedIn[slot] > 0) takeRoutineTurns(slot);
      }
    },
  };
}

export type Green = ReturnType<typeof createGreen>;
