import type { Random } from "@redoubt/sim-core";
import { NONE } from "../scenario/compile.ts";
import { BLUE_KINDS, Blue, type BlueAction } from "./actions.ts";
import type { Foothold } from "./footholds.ts";
import type { Green } from "./green.ts";
import type { By, DefenderId, HostId, Slot, TypedBy, ZoneId } from "./ids.ts";
import { IndexList } from "./index-list.ts";
import { Figure } from "./ledger.ts";
import { Outcome, Signal } from "./signals.ts";
import type { World } from "./world.ts";

/**
 * The defenders. `actionLists` has the actions that each can choose from, and `chosen` their choices:
 * for each defender in turn, an index into its list for each slot.
 */
export function createBlue(
  { rules, network, ledger, services, sensors, footholds, incidents }: World,
  green: Green,
  actionLists: readonly (readonly BlueAction[])[],
  chosen: Int32Array,
) {
  const { size, live, isPresent, blocks, blockCell, firstHost, firstZone } = network;
  const { defenderCount, decoys } = rules;
  const { restoreCost, durations } = rules.scenario.blue;
  const { files, raise } = sensors;

  // The lists end to end, as columns.
  const actions = actionLists.flat();
  const listStart = Int32Array.from(
    actionLists,
    (_, end) => actionLists.slice(0, end).flat().length,
  );
  const kindOf = Uint8Array.from(actions, ({ kind, isPadding, miss }) => {
    if (miss) return Blue.Miss;
    return isPadding ? Blue.Sleep : BLUE_KINDS.indexOf(kind);
  });
  const hostOf = Int32Array.from(actions, ({ host }) => host);
  const durationOf = Int32Array.from(actions, ({ kind, isPadding, miss }) =>
    miss === "invalid" ? 1 : durations[isPadding ? "sleep" : kind],
  );

  // The action under way, and the ticks until the defender is idle again.
  const kinds: By<DefenderId, Blue> = new Uint8Array(size * defenderCount);
  const started: By<DefenderId> = new Int32Array(size * defenderCount);
  const ticksLeft: TypedBy<DefenderId> = new Int32Array(size * defenderCount);
  const outcomes: By<DefenderId, Outcome> = new Int8Array(size * defenderCount);
  const streams: By<DefenderId, Random> = [];
  /** The cells of `blocks` that changed in this tick. */
  const changedBlocks = new IndexList(size * defenderCount);

  const always = () => true;
  const isRemovable = (foothold: Foothold) => !foothold.isRoot && footholds.isSuspect(foothold);

  function takeTurn(slot: Slot, defender: DefenderId, action: number): void {
    const kind: Blue = kindOf[action];
    // Every Restore submitted for a present host is paid for, even one that is ignored.
    if (kind === Blue.Restore) {
      const host: HostId = firstHost(slot) + hostOf[action];
      if (isPresent[host] === 1) ledger.pay(restoreCost, Figure.Restore, host);
    } else if (kind === Blue.Miss && actions[action].kind === "restore") {
      const zone: ZoneId = firstZone(slot) + actions[action].zone;
      ledger.pay(restoreCost, Figure.Restore, network.hostAt(zone, 0));
    }
    if (ticksLeft[defender] === 0) {
      const isAbsent = hostOf[action] !== NONE && isPresent[firstHost(slot) + hostOf[action]] === 0;
      kinds[defender] = isAbsent ? Blue.Sleep : kind;
      started[defender] = action;
      ticksLeft[defender] = isAbsent ? durations.sleep : durationOf[action];
    }
    outcomes[defender] = --ticksLeft[defender] > 0 ? Outcome.InProgress : carryOut(slot, defender);
  }

  function carryOut(slot: Slot, defender: DefenderId): Outcome {
    const host: HostId = firstHost(slot) + hostOf[started[defender]];
    switch (kinds[defender]) {
      case Blue.Analyse:
        if (files[host] !== 0) raise(host, Signal.File | files[host]);
        return Outcome.Succeeded;
      case Blue.Sleep:
        return Outcome.None;
      case Blue.Monitor:
        return Outcome.Succeeded;
      case Blue.Remove:
        footholds.endWhere(host, isRemovable);
        return Outcome.Succeeded;
      case Blue.Restore:
        return restore(host);
      case Blue.DeployDecoy:
        return deployDecoy(host, streams[defender]);
      case Blue.Allow:
      case Blue.Block:
        return setBlock(slot, actions[started[defender]]);
      case Blue.Miss:
        return actions[started[defender]].miss === "router" ? Outcome.Succeeded : Outcome.Failed;
    }
  }

  function restore(host: HostId): Outcome {
    footholds.endWhere(host, always);
    footholds.decoyProcess[host] = 0;
    files[host] = 0;
    services.reinstall(host);
    incidents?.push({ kind: "restore", host });
    green.noticeHost(host);
    return Outcome.Succeeded;
  }

  function deployDecoy(host: HostId, random: Random): Outcome {
    const eligible = decoys.filter(({ ruledOutBy }) => (services.running[host] & ruledOutBy) === 0);
    if (eligible.length === 0) return Outcome.Failed;
    const { service } = random.pick(eligible);
    services.start(host, service);
    const process = footholds.newProcess(host, random);
    footholds.decoyProcess[host] = process;
    incidents?.push({ kind: "decoy", host, service, process });
    green.noticeHost(host);
    return Outcome.Succeeded;
  }

  /** Fails if the block already is as asked. */
  function setBlock(slot: Slot, action: BlueAction): Outcome {
    const zone: ZoneId = firstZone(slot) + action.zone;
    const other: ZoneId = firstZone(slot) + action.otherZone;
    const cell = blockCell(zone, other);
    const blocked = +(action.kind === "block");
    if (blocks[cell] === blocked) return Outcome.Failed;
    blocks[cell] = blocked;
    changedBlocks.push(cell);
    green.noticeZone(zone);
    green.noticeZone(other);
    return Outcome.Succeeded;
  }

  return {
    ticksLeft,
    outcomes,
    changedBlocks,
    memory: { parts: [kinds, started, ticksLeft, outcomes, streams] },

    /** What it is doing or has just done, as an index into its list; `NONE` for any Sleep. */
    underWay: (defender: DefenderId) =>
      kinds[defender] === Blue.Sleep
        ? NONE
        : started[defender] - listStart[defender % defenderCount],

    reset(defender: DefenderId, random: Random): void {
      streams[defender] = random;
      ticksLeft[defender] = 0;
      outcomes[defender] = Outcome.None;
    },

    /** Each idle defender starts its chosen action, and whatever is due takes effect. */
    act(): void {
      changedBlocks.length = 0;
      for (let agent = 0; agent < defenderCount; agent++) {
        const first = listStart[agent];
        for (let slot: Slot = 0; slot < size; slot++) {
          if (live[slot] === 0) continue;
          takeTurn(slot, slot * defenderCount + agent, first + chosen[agent * size + slot]);
        }
      }
    },
  };
}
