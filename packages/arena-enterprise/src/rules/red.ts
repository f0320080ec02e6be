import type { Random } from "@redoubt/sim-core";
import type { BatchedPlayer } from "../strategies/batched.ts";
import { RedAction } from "./actions.ts";
import type { Foothold } from "./footholds.ts";
import type { Green } from "./green.ts";
import type { AttackerId, By, HostId, Slot, TypedBy, ZoneId } from "./ids.ts";
import { IndexList } from "./index-list.ts";
import { Figure } from "./ledger.ts";
import { type Acting, createRedActions } from "./red-actions.ts";
import type { World } from "./world.ts";

/** `ticksLeft` of an attacker whose episode is not running: never idle, and never due. */
const RETIRED = -1;

/** The attackers: what each remembers, and how its actions start, fall due and are reported. */
export function createRed(world: World, green: Green, player: BatchedPlayer) {
  const { rules, network, ledger, footholds, zonePhases, redStreams } = world;
  const { size, attackerOf, slotOf, serverCount, zoneOf, zoneIndex, firstZone, firstServer } =
    network;
  const { hostAt, hostCountOf } = network;
  const { countOf, withId, isHeld, changed, handovers } = footholds;
  const { attackerCount } = rules;
  const attackers = size * attackerCount;
  const durations = Int32Array.from(rules.redDurations);
  const carryOut = createRedActions(world, green);

  // The action under way.
  const actions: By<AttackerId, RedAction> = new Uint8Array(attackers);
  const targets: By<AttackerId, HostId> = new Int32Array(attackers);
  const actingIds: By<AttackerId> = new Int32Array(attackers);
  const ticksLeft: TypedBy<AttackerId> = new Int32Array(attackers).fill(RETIRED);
  const succeeded: By<AttackerId> = new Uint8Array(attackers);

  const listEach = () => Array.from({ length: attackers }, (): number[] => []);
  /** Every id that was ever an anchor's at the end of a tick. None is forgotten. */
  const rememberedIds: By<AttackerId, number[]> = listEach();
  const knownZones: By<AttackerId, ZoneId[]> = listEach();
  /** Hosts lost while the attacker had no foothold from which to notice. */
  const unnoticed: By<AttackerId, HostId[]> = listEach();

  const idle = new IndexList<AttackerId>(attackers);
  const due = new IndexList<AttackerId>(attackers);
  const notDropped = new IndexList<AttackerId>(attackers);
  const impacting = new IndexList<AttackerId>(attackers);

  /** Through a random remembered id, which may be dead or a plain foothold's by now. */
  function start(attacker: AttackerId): void {
    const random = redStreams[attacker];
    const action = player.choose(attacker, targets);
    if (action === RedAction.Discover)
      targets[attacker] = hostAt(random.pick(knownZones[attacker]), 0);
    actions[attacker] = action;
    actingIds[attacker] = random.pick(rememberedIds[attacker]);
    ticksLeft[attacker] = durations[action];
  }

  function reportSuccess(attacker: AttackerId, action: RedAction, acting: Acting, target: HostId) {
    player.succeeded(attacker, action, target);
    const zone = zoneOf(target);
    if (action === RedAction.Discover) {
      for (let index = 0; index < hostCountOf(zone); index++)
        player.learned(attacker, hostAt(zone, index), "discover");
    } else if (action === RedAction.Escalate && acting !== null && target === firstServer(zone)) {
      for (const index of rules.zones[zoneIndex(zone)].knows) {
        const known: ZoneId = firstZone(slotOf[zone]) + index;
        if (serverCount[known] > 0) player.learned(attacker, firstServer(known), "escalate");
      }
    }
  }

  function remember(attacker: AttackerId, { id, isAnchor, host }: Foothold): void {
    if (isAnchor && !rememberedIds[attacker].includes(id)) rememberedIds[attacker].push(id);
    if (!knownZones[attacker].includes(zoneOf(host))) knownZones[attacker].push(zoneOf(host));
  }

  function notice(attacker: AttackerId, host: HostId): void {
    if (isHeld[host] === 1) player.learned(attacker, host, "foothold");
    else player.lost(attacker, host);
  }

  /** The end of a tick: each attacker that has footholds takes stock of those that came and went. */
  function settle(): void {
    while (changed.length > 0) {
      const foothold = changed.pop() as Foothold;
      const attacker = attackerOf[zoneOf(foothold.host)];
      if (countOf[attacker] === 0) {
        unnoticed[attacker].push(foothold.host);
        continue;
      }
      const heir = footholds.fillIdZero(attacker, redStreams[attacker]);
      if (heir !== null) remember(attacker, heir);
      if (foothold.id >= 0) remember(attacker, foothold);
      notice(attacker, foothold.host);
      while (unnoticed[attacker].length > 0) notice(attacker, unnoticed[attacker].pop() as HostId);
    }
  }

  return {
    settle,
    memory: {
      parts: [actions, targets, actingIds, ticksLeft, rememberedIds, knownZones, unnoticed],
    },

    /** What fell due in the last tick, but for Sleep. */
    movesOf(slot: Slot) {
      const listed = ({ items, length }: IndexList) => [...items.subarray(0, length)];
      return listed(due)
        .filter((attacker) => Math.floor(attacker / attackerCount) === slot)
        .filter((attacker) => actions[attacker] !== RedAction.Sleep)
        .map((attacker) => ({
          attacker: attacker % attackerCount,
          action: actions[attacker],
          target: targets[attacker],
          hasSucceeded: succeeded[attacker] === 1 && listed(notDropped).includes(attacker),
        }));
    },

    reset(slot: Slot, index: number, random: Random): void {
      const attacker: AttackerId = slot * attackerCount + index;
      const zone: ZoneId = firstZone(slot) + random.pick(rules.attackerZones[index]);
      const startHost = hostAt(zone, random.below(hostCountOf(zone)));
      redStreams[attacker] = random;
      ticksLeft[attacker] = 0;
      rememberedIds[attacker] = [];
      unnoticed[attacker] = [];
      knownZones[attacker] = [zone];
      player.reset(attacker, startHost);
      if (rules.scenario.red.startInside.includes(index)) footholds.plantAnchor(startHost, random);
    },

    retire(slot: Slot): void {
      ticksLeft.fill(RETIRED, slot * attackerCount, (slot + 1) * attackerCount);
    },

    /** An attacker without footholds chooses nothing. */
    startActions(): void {
      idle.length = 0;
      for (let attacker: AttackerId = 0; attacker < attackers; attacker++) {
        idle.pushIf(attacker, (ticksLeft[attacker] | +(countOf[attacker] === 0)) === 0);
      }
      for (let index = 0; index < idle.length; index++) start(idle.items[index]);
    },

    /** Every action runs down, and one that falls due is dropped if no foothold has its acting id. */
    findDueActions(): void {
      due.length = notDropped.length = impacting.length = 0;
      for (let attacker: AttackerId = 0; attacker < attackers; attacker++) {
        const left = ticksLeft[attacker];
        ticksLeft[attacker] = left - +(left > 0);
        due.pushIf(attacker, left === 1);
      }
      for (let index = 0; index < due.length; index++) {
        const attacker = due.items[index];
        const action = actions[attacker];
        if (action === RedAction.Sleep) continue;
        ledger.count((attacker / attackerCount) | 0, Figure.RedActions + action);
        impacting.pushIf(attacker, action === RedAction.Impact);
        notDropped.pushIf(attacker, withId(attacker, actingIds[attacker]) !== null);
      }
    },

    act(): void {
      for (let index = 0; index < notDropped.length; index++) {
        const attacker = notDropped.items[index];
        const action = actions[attacker];
        const acting = withId(attacker, actingIds[attacker]);
        const target = targets[attacker];
        succeeded[attacker] = +carryOut(attacker, action, acting, target);
        if (succeeded[attacker] === 1 && countOf[attacker] > 0) {
          reportSuccess(attacker, action, acting, target);
        }
      }
    },

    /** Footholds won in another attacker's zones pass to it, as anchors with no scan results. */
    handOver(): void {
      while (handovers.length > 0) {
        const foothold = handovers.shift() as Foothold;
        foothold.isAnchor = true;
        footholds.add(foothold);
      }
    },

    /** Blue pays for every Impact that fell due, whether it succeeded, failed or was dropped. */
    chargeImpacts(): void {
      for (let index = 0; index < impacting.length; index++) {
        const attacker = impacting.items[index];
        const host = targets[attacker];
        if (countOf[attacker] > 0) ledger.pay(zonePhases[zoneOf(host)].impact, Figure.Impact, host);
      }
    },
  };
}
