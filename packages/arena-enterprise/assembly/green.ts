import { Geometric } from "../../sim-core/src/random/distributions.ts";
import { Random } from "../../sim-core/src/random/random.ts";
import { Figure, NONE, Signal } from "../src/rules/codes.ts";
import type { Episode } from "./episode.ts";
import { plantAnchor } from "./footholds.ts";
import { List } from "./list.ts";
import type { Host, Zone } from "./network.ts";
import * as news from "./news.ts";
import { roll, threshold, thresholdsOf } from "./odds.ts";
import * as scenario from "./scenario.ts";
import { raise } from "./sensors.ts";

const totalWeight = scenario.nothingWeight + scenario.accessWeight + scenario.workWeight;
const accessOdds = scenario.accessWeight / totalWeight;
const workOdds = scenario.workWeight / totalWeight;
const alertOdds = scenario.falseProcessAlertOdds;
const phishingOdds = scenario.phishingOdds;
/** The turns that leave a mark if nothing stands in their way: access with an alert, and work with an alert, phishing or both. */
const rareOdds: f64[] = [
  accessOdds * scenario.falseNetworkAlertOdds,
  workOdds * alertOdds * (1 - phishingOdds),
  workOdds * (1 - alertOdds) * phishingOdds,
  workOdds * alertOdds * phishingOdds,
];
const rareThresholds = thresholdsOf(rareOdds);
const rareWorkFrom = rareThresholds[0];
const phishingFrom = rareThresholds[1];
const bothFrom = rareThresholds[2];
const routineOdds = max(0, 1 - (rareOdds[0] + rareOdds[1] + rareOdds[2] + rareOdds[3]));
const routineRuns = new Geometric(routineOdds);
// Given that the turn is not a rare one.
const routineWorkOdds = (workOdds * (1 - alertOdds) * (1 - phishingOdds)) / routineOdds;
const routineAccessOdds = (accessOdds * (1 - scenario.falseNetworkAlertOdds)) / routineOdds;
const routineAccessFrom = threshold(1 - routineAccessOdds);

/**
 * The users. Each takes a turn in every tick, but nearly all turns change nothing. So we skip
 * straight to the next rare turn, and draw routine turns only for the users whose work can fail or
 * whose access can be blocked. The odds of every outcome are exactly those of playing every turn.
 */
export class Green {
  /** Counted from the first user's turn in this tick. */
  private nextRareTurn: i32 = 0;
  private userCount: i32 = 0;
  /** Nothing that blue does touches the first, so every defender meets the same rare turns. */
  readonly rareRandom: Random = new Random();
  readonly routineRandom: Random = new Random();
  private readonly users: List<Host> = new List<Host>();
  /** The users for whom a routine turn can have an effect. */
  private readonly exposed: List<Host> = new List<Host>();

  constructor(private readonly episode: Episode) {}

  reset(): void {
    const zones = this.episode.zones;
    this.users.clear();
    this.exposed.clear();
    for (let zone = 0; zone < zones.length; zone++) {
      for (let index = 0; index < zones[zone].userCount; index++) {
        const user = zones[zone].user(index);
        this.users.push(user);
        user.exposedPlace = <i16>NONE;
        user.hadTurn = false;
      }
    }
    this.userCount = this.users.length;
    this.drawNextRareTurn();
  }

  /** The wait for a rare turn has no memory, so drawing it again changes no odds. */
  drawNextRareTurn(): void {
    this.nextRareTurn = this.routineTurnsInARow();
  }

  act(): void {
    const userCount = this.userCount;
    let turn = this.nextRareTurn;
    for (; turn < userCount; turn += 1 + this.routineTurnsInARow())
      this.takeRareTurn(this.users.at(turn));
    this.nextRareTurn = turn - userCount;
    const exposed = this.exposed.items;
    for (let place = 0, count = this.exposed.length; place < count; place++)
      this.takeRoutineTurn(exposed[place]);
  }

  /** Call when a host's services have changed. */
  noticeHost(host: Host): void {
    if (host.isServer) return;
    const exposed = this.exposed;
    const isExposed = host.zone.isCutOff || (host.failureOdds > 0 && host.zone.phase.work > 0);
    if (isExposed === (host.exposedPlace !== NONE)) return;
    if (isExposed) {
      host.exposedPlace = <i16>exposed.length;
      exposed.push(host);
    } else {
      const last = exposed.pop();
      exposed.items[host.exposedPlace] = last;
      last.exposedPlace = host.exposedPlace;
      host.exposedPlace = <i16>NONE;
    }
  }

  /** Call when a zone's phase has changed. Its own servers come first, and then each partner's. */
  noticePhase(zone: Zone): void {
    const partners = zone.phase.partners;
    zone.reachableServers.clear();
    for (let place = -1; place < partners.length; place++) {
      const other = place < 0 ? zone : this.episode.zones[partners[place]];
      for (let index = 0; index < other.serverCount; index++)
        zone.reachableServers.push(other.firstServer.after(index));
    }
    this.noticeBlocks(zone);
  }

  /** Call when a block to or from the zone has changed. */
  noticeBlocks(zone: Zone): void {
    const partners = zone.phase.partners;
    zone.isCutOff = false;
    for (let place = 0; place < partners.length; place++)
      if (isSevered(zone, this.episode.zones[partners[place]])) zone.isCutOff = true;
    for (let index = 0; index < zone.userCount; index++) this.noticeHost(zone.user(index));
  }

  @inline
  private routineTurnsInARow(): i32 {
    return routineRuns.draw(this.rareRandom, scenario.ticks * this.userCount);
  }

  @inline
  private takeRareTurn(user: Host): void {
    user.hadTurn = user.exposedPlace !== NONE;
    const turn = roll(this.rareRandom);
    if (turn < rareWorkFrom) this.access(user, this.rareRandom, true);
    else if (user.failureOdds > 0 && this.routineRandom.chance(user.failureOdds))
      this.failWork(user);
    else {
      if (turn < phishingFrom || turn >= bothFrom) {
        raise(user, Signal.ProcessAlert);
        if (news.wantsIncidents) news.falseProcessAlert(this.episode.slot, user.index);
      }
      // Phishing needs an attacker that is inside already, anywhere.
      if (turn >= phishingFrom && !user.isHeld && this.episode.footholdCount > 0)
        plantAnchor(user, true);
    }
  }

  @inline
  private takeRoutineTurn(user: Host): void {
    if (user.hadTurn) {
      user.hadTurn = false;
      return;
    }
    const turn = roll(this.routineRandom);
    if (user.failureOdds > 0 && turn < threshold(routineWorkOdds * user.failureOdds))
      this.failWork(user);
    else if (user.zone.isCutOff && turn >= routineAccessFrom)
      this.access(user, this.routineRandom, false);
  }

  private failWork(user: Host): void {
    this.episode.ledger.pay(user.zone.phase.work, Figure.Work, user);
  }

  /** Only blocks can make it fail: the state of the server's services plays no part. */
  @inline
  private access(user: Host, random: Random, raisesFalseAlert: bool): void {
    const zone = user.zone;
    const servers = zone.reachableServers;
    if (servers.length === 0) return;
    const server = servers.at(random.below(servers.length));
    if (zone.isCutOff && isSevered(zone, server.zone)) {
      this.episode.ledger.pay(zone.phase.access, Figure.Access, user);
      raise(server, Signal.NetworkAlert);
      if (news.wantsIncidents) news.blockedAccess(this.episode.slot, server.index, user.index);
    } else if (raisesFalseAlert) {
      raise(server, Signal.NetworkAlert);
      if (news.wantsIncidents) news.falseNetworkAlert(this.episode.slot, server.index, user.index);
    }
  }
}

function isSevered(zone: Zone, other: Zone): bool {
  return bool(i32(zone.blocks[other.index]) | i32(other.blocks[zone.index]));
}
