import { Random } from "../../sim-core/src/random/random.ts";
import { Blue, Figure, NONE, Outcome, Signal } from "../src/rules/codes.ts";
import { choices, ownRewards, size } from "./buffers.ts";
import type { Episode } from "./episode.ts";
import { endWhere, type Foothold, isSuspect, newProcess } from "./footholds.ts";
import { lengthOf, nthBit, tableOf } from "./list.ts";
import type { Host, Zone } from "./network.ts";
import * as news from "./news.ts";
import * as scenario from "./scenario.ts";
import { raise } from "./sensors.ts";
import { reinstall, startService } from "./services.ts";
import { STOPPED, type Timer } from "./timers.ts";
import * as views from "./views.ts";

/** One of the actions that a defender can choose. Hosts and zones are given by index, or `NONE`. */
@unmanaged
export class BlueAction {
  index: i32 = NONE;
  kind: Blue = Blue.Sleep;
  ticks: i32 = scenario.sleepTicks;
  host: i32 = NONE;
  zone: i32 = NONE;
  /** The zone to allow or block. */
  otherZone: i32 = NONE;
  isPadding: bool = false;
  /** Whether it costs what a Restore does, as one that misses does too. */
  isRestore: bool = false;
}

/** What an action on an absent host is played as. */
const sleep = new BlueAction();

function readAction(defender: i32, index: i32): BlueAction {
  return {
    index,
    kind: views.actionKind(defender, index),
    ticks: views.actionTicks(defender, index),
    host: views.actionHost(defender, index),
    zone: views.actionZone(defender, index),
    otherZone: views.actionOtherZone(defender, index),
    isPadding: views.isPadding(defender, index),
    isRestore: views.isRestore(defender, index),
  };
}

export const actionLists = tableOf<StaticArray<BlueAction>>(
  scenario.defenderCount,
  (defender: i32) => {
    const actions = new StaticArray<BlueAction>(views.actionCount(defender));
    for (let index = 0; index < actions.length; index++)
      actions[index] = readAction(defender, index);
    return actions;
  },
);

const decoyCount = lengthOf(scenario.decoyService);
const decoyServices = tableOf<i32>(decoyCount, scenario.decoyService);
/** For each decoy, the services that make it not eligible while they run. */
const decoyRuledOutBy = tableOf<i32>(decoyCount, scenario.decoyRuledOutBy);

export class Defender {
  readonly actions: StaticArray<BlueAction>;
  /** Its place in the batch's buffers. */
  readonly seat: i32;
  /** The action under way or just done, and the ticks until it is idle again. */
  action: BlueAction = sleep;
  private target: Host;
  private readonly timer: Timer;
  ticksLeftAtEnd: i32 = 0;
  outcome: Outcome = Outcome.None;
  /** Where its observation starts among the batch's. */
  readonly firstCell: i32;
  /** How many it has had in this episode. A host counts once in a tick. */
  processAlerts: i32 = 0;
  networkAlerts: i32 = 0;
  readonly random: Random = new Random();

  constructor(
    readonly episode: Episode,
    readonly index: i32,
  ) {
    this.actions = actionLists[index];
    this.target = episode.host(0);
    this.seat = index * size + episode.slot;
    this.firstCell = views.firstCell(index, episode.slot);
    this.timer = episode.tile.defenders.next;
    episode.tile.defenders.add(this);
  }

  reset(): void {
    this.timer.ticksLeft = 0;
    this.outcome = Outcome.None;
    this.processAlerts = this.networkAlerts = 0;
    ownRewards[this.seat] = 0;
  }

  stop(): void {
    this.ticksLeftAtEnd = this.timer.ticksLeft;
    this.timer.ticksLeft = STOPPED;
  }

  isAimedAtAbsentHost(action: BlueAction): bool {
    return action.host !== NONE && !this.episode.host(action.host).isPresent;
  }

  /** Every Restore submitted for a present host is paid for, even one that is ignored. */
  payForRestore(action: BlueAction): void {
    if (this.isAimedAtAbsentHost(action)) return;
    const episode = this.episode;
    const host =
      action.host === NONE ? episode.zones[action.zone].host(0) : episode.host(action.host);
    episode.ledger.pay(scenario.restoreCost, Figure.Restore, host);
  }

  start(): void {
    const chosen = this.actions[choices[this.seat]];
    const action = this.isAimedAtAbsentHost(chosen) ? sleep : chosen;
    this.action = action;
    this.target = this.episode.host(action.host);
    this.timer.ticksLeft = action.ticks;
    this.outcome = Outcome.InProgress;
  }

  act(): void {
    this.outcome = this.carryOut();
  }

  private carryOut(): Outcome {
    const action = this.action;
    const host = this.target;
    switch (action.kind) {
      case Blue.Analyse:
        return analyse(host);
      case Blue.Sleep:
        return Outcome.None;
      case Blue.Remove:
        endWhere(host, (foothold: Foothold) => !foothold.isRoot && isSuspect(foothold));
        return Outcome.Succeeded;
      case Blue.Restore:
        return restore(host);
      case Blue.DeployDecoy:
        return deployDecoy(host, this.random);
      case Blue.Allow:
      case Blue.Block:
        return setBlock(
          this.episode.zones[action.zone],
          this.episode.zones[action.otherZone],
          action.kind === Blue.Block,
        );
      case Blue.Invalid:
        return Outcome.Failed;
      default:
        return Outcome.Succeeded;
    }
  }
}

function analyse(host: Host): Outcome {
  if (host.files === 0) return Outcome.Succeeded;
  raise(host, Signal.File | host.files);
  host.zone.episode.ledger.count(Figure.FilesFound);
  return Outcome.Succeeded;
}

function restore(host: Host): Outcome {
  const episode = host.zone.episode;
  episode.ledger.count(Figure.Restores);
  if (host.isHeld) episode.ledger.count(Figure.NeededRestores);
  endWhere(host, () => true);
  host.decoyProcess = 0;
  host.files = 0;
  reinstall(host);
  if (news.wantsIncidents) news.restore(episode.slot, host.index);
  episode.green.noticeHost(host);
  return Outcome.Succeeded;
}

function deployDecoy(host: Host, random: Random): Outcome {
  let eligible = 0;
  for (let place = 0; place < decoyCount; place++)
    if ((host.running & decoyRuledOutBy[place]) === 0) eligible |= decoyServices[place];
  if (eligible === 0) return Outcome.Failed;
  const service = nthBit(eligible, random.below(popcnt(eligible)));
  const episode = host.zone.episode;
  startService(host, service);
  host.decoyProcess = newProcess(host, random);
  if (news.wantsIncidents) news.decoy(episode.slot, host.index, service, host.decoyProcess);
  episode.green.noticeHost(host);
  return Outcome.Succeeded;
}

/** Fails if the block already is as asked. */
export function setBlock(zone: Zone, other: Zone, isBlocked: bool): Outcome {
  if (zone.blocks[other.index] === isBlocked) return Outcome.Failed;
  zone.blocks[other.index] = isBlocked;
  zone.episode.tile.changedBlocks.push(zone);
  zone.episode.green.noticeBlocks(zone);
  zone.episode.green.noticeBlocks(other);
  return Outcome.Succeeded;
}
