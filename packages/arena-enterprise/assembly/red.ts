import { Random } from "../../sim-core/src/random/random.ts";
import { Figure, NONE, RedAction, Source } from "../src/rules/codes.ts";
import type { Episode } from "./episode.ts";
import {
  changedFootholds,
  type Foothold,
  fillIdZero,
  give,
  handovers,
  holderOf,
  plantAnchor,
  recycleFootholds,
} from "./footholds.ts";
import type { Ledger } from "./ledger.ts";
import { List, tableOf } from "./list.ts";
import type { Host, Zone } from "./network.ts";
import type { Player } from "./player.ts";
import { carryOut } from "./red-actions.ts";
import * as scenario from "./scenario.ts";
import { STOPPED, type Timer } from "./timers.ts";

const actionTicks = tableOf<i32>(RedAction.Sleep + 1, scenario.redActionTicks);

/** What an attacker remembers, and how its actions start, fall due and are reported to its player. */
export class Attacker {
  footholdCount: i32 = 0;
  readonly timer: Timer;
  private readonly ledger: Ledger;
  /** The action under way, or the last one. */
  action: RedAction = RedAction.Sleep;
  target: Host;
  private actingId: i32 = 0;
  hasSucceeded: bool = false;
  readonly startsInside: bool;
  readonly random: Random = new Random();
  /** By id, with no null at the end: the length is the next id. Past it, all are null. */
  readonly footholds: List<Foothold | null> = new List<Foothold | null>();
  /** Every id that was ever an anchor's at the end of a tick. None is forgotten. */
  private readonly rememberedIds: List<i32> = new List<i32>();
  private readonly knownZones: List<Zone> = new List<Zone>();
  /** Hosts lost while it had no foothold from which to notice. */
  private readonly unnoticed: List<Host> = new List<Host>();
  readonly ownZones: List<Zone> = new List<Zone>();

  constructor(
    readonly episode: Episode,
    index: i32,
    readonly player: Player,
  ) {
    this.target = episode.host(0);
    this.ledger = episode.ledger;
    this.startsInside = scenario.startsInside(index);
    this.timer = episode.tile.attackers.next;
    episode.tile.attackers.add(this);
  }

  get isActive(): bool {
    return this.footholdCount > 0;
  }

  reset(): void {
    const zone = this.pick(this.ownZones);
    const startHost = zone.host(this.random.below(zone.hostCount));
    this.footholdCount = this.timer.ticksLeft = 0;
    this.action = RedAction.Sleep;
    while (this.footholds.length > 0) this.footholds.items[--this.footholds.length] = null;
    this.rememberedIds.clear();
    this.unnoticed.clear();
    this.knownZones.clear();
    this.knownZones.push(zone);
    this.player.reset(this, startHost);
    if (this.startsInside) plantAnchor(startHost);
  }

  /** Through a random remembered id, which may be dead or a plain foothold's by now. */
  start(): void {
    // Without footholds it chooses nothing, and its timer stops until it has one.
    if (!this.isActive) return;
    this.player.choose(this);
    if (this.action === RedAction.Discover) this.target = this.pick(this.knownZones).host(0);
    this.actingId = this.pick(this.rememberedIds);
    this.timer.ticksLeft = actionTicks[this.action];
  }

  /** Returns whether the action goes on. It is dropped if no foothold has its acting id, before blue acts. */
  fallDue(): bool {
    if (this.action === RedAction.Sleep) return false;
    this.hasSucceeded = false;
    this.ledger.count(Figure.RedActions + this.action);
    return this.acting !== null;
  }

  act(): void {
    const acting = this.acting;
    this.hasSucceeded = carryOut(this, acting);
    if (this.hasSucceeded && this.isActive) this.reportSuccess(acting);
  }

  /** In the challenge, blue pays for every Impact that fell due, whether it succeeded, failed or was dropped. */
  chargeImpact(): void {
    if (scenario.paysFailedImpacts ? this.isActive : this.hasSucceeded)
      this.ledger.pay(this.target.zone.phase.impact, Figure.Impact, this.target);
  }

  /** Takes stock of a foothold that has come or gone. */
  settle(foothold: Foothold): void {
    if (!this.isActive) {
      this.unnoticed.push(foothold.host);
      return;
    }
    if (this.timer.ticksLeft === STOPPED) this.timer.ticksLeft = 0;
    const heir = fillIdZero(this);
    if (heir) this.remember(heir);
    if (foothold.id !== NONE) this.remember(foothold);
    this.notice(foothold.host);
    while (this.unnoticed.length > 0) this.notice(this.unnoticed.pop());
  }

  private get acting(): Foothold | null {
    return this.footholds.at(this.actingId);
  }

  private reportSuccess(acting: Foothold | null): void {
    const zone = this.target.zone;
    this.player.succeeded(this.action, this.target);
    if (this.action === RedAction.Discover) this.player.discovered(zone);
    else if (this.action === RedAction.Escalate && acting && this.target === zone.firstServer) {
      for (let place = 0; place < zone.rules.knows.length; place++) {
        const known = this.episode.zones[zone.rules.knows[place]];
        if (known.serverCount > 0) this.player.learned(known.firstServer, Source.Escalate);
      }
    }
  }

  private remember(foothold: Foothold): void {
    if (foothold.isAnchor) this.rememberedIds.add(foothold.id);
    this.knownZones.add(foothold.host.zone);
  }

  private notice(host: Host): void {
    if (host.isHeld) this.player.learned(host, Source.Foothold);
    else this.player.lost(host);
  }

  private pick<Item>(items: List<Item>): Item {
    return items.at(this.random.below(items.length));
  }
}

/** Footholds won in another attacker's zones pass to it, as anchors with no scan results. */
export function handOver(): void {
  for (let index = 0; index < handovers.length; index++) {
    handovers.at(index).isAnchor = true;
    give(handovers.at(index));
  }
  handovers.clear();
}

/** The end of a tick: each attacker takes stock of the footholds that came and went. */
export function settle(): void {
  while (changedFootholds.length > 0) {
    const foothold = changedFootholds.pop();
    holderOf(foothold.host).settle(foothold);
  }
  recycleFootholds();
}
