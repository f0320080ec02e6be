import { type Random, runningTotals } from "@redoubt/sim-core";
import { Cause } from "./ledger.ts";
import type { Host, Zone } from "./network.ts";
import { join, leave, OUTSIDE } from "./pool.ts";
import type { Scenario } from "./scenario-schema.ts";
import { Signal } from "./signals.ts";
import type { World } from "./world.ts";

/** The turns of a user that leave a mark if nothing stands in their way. */
enum Rare {
  AccessWithAlert,
  WorkWithAlert,
  WorkWithPhishing,
  WorkWithBoth,
}

/** More turns than any episode has, and still a small integer. */
const NEVER = 2 ** 30 - 2 ** 20;

export interface GreenOdds {
  /** Running totals, by `Rare`. */
  readonly rare: readonly number[];
  readonly logOfRoutine: number;
  /** Given that the turn is not a rare one. */
  readonly routineWork: number;
  readonly routineAccess: number;
}

export function greenOdds({ green }: Scenario): GreenOdds {
  const {
    falseNetworkAlertOdds: network,
    falseProcessAlertOdds: alert,
    phishingOdds: phishing,
  } = green;
  const weights = green.activityWeights;
  const total = weights.nothing + weights.access + weights.work;
  const access = weights.access / total;
  const work = weights.work / total;
  const rare = runningTotals([
    access * network,
    work * alert * (1 - phishing),
    work * (1 - alert) * phishing,
    work * alert * phishing,
  ]);
  const routine = Math.max(0, 1 - rare[Rare.WorkWithBoth]);
  return {
    rare,
    logOfRoutine: Math.log(routine),
    routineWork: (work * (1 - alert) * (1 - phishing)) / routine,
    routineAccess: (access * (1 - network)) / routine,
  };
}

/**
 * The users. Each takes a turn in every tick, but nearly all turns change nothing. So we skip
 * straight to the next rare turn, and draw routine turns only for the users whose work can fail or
 * whose access can be blocked. The odds of every outcome are exactly those of playing every turn.
 */
export class Green {
  private readonly users: Host[] = [];
  /** The users for whom a routine turn can have an effect. */
  private readonly exposed: Host[] = [];
  /** Counted from the first user's turn in this tick. */
  private nextRareTurn: number;

  /** Nothing that blue does touches the stream `rare`, so every defender meets the same rare turns. */
  constructor(
    private readonly world: World,
    private readonly odds: GreenOdds,
    private readonly rare: Random,
    private readonly routine: Random,
  ) {
    for (const zone of world.zones) for (const user of zone.users) this.users.push(user);
    this.nextRareTurn = this.routineTurnsInARow();
  }

  act(): void {
    const { users, exposed, world } = this;
    while (this.nextRareTurn < users.length) {
      this.takeRareTurn(users[this.nextRareTurn]);
      this.nextRareTurn += 1 + this.routineTurnsInARow();
    }
    this.nextRareTurn -= users.length;
    for (let index = 0; index < exposed.length; index++) {
      if (exposed[index].rareTick !== world.tick) this.takeRoutineTurn(exposed[index]);
    }
  }

  /** Call when a host's services have changed. */
  noticeHost(host: Host): void {
    if (host.isServer) return;
    const isExposed = host.zone.isCutOff || (host.failureOdds > 0 && host.zone.phase.work > 0);
    if (isExposed && host.place === OUTSIDE) join(this.exposed, host);
    else if (!isExposed && host.place !== OUTSIDE) leave(this.exposed, host);
  }

  /** Call when a block to or from a zone has changed. */
  noticeZone(zone: Zone): void {
    zone.isCutOff = zone.phase.partners.some((partner) =>
      zone.isSeveredFrom(this.world.zones[partner]),
    );
    for (const user of zone.users) this.noticeHost(user);
  }

  noticePhase(): void {
    const { zones } = this.world;
    for (const zone of zones) {
      zone.reachable = zone.servers.slice();
      for (const partner of zone.phase.partners) {
        for (const server of zones[partner].servers) zone.reachable.push(server);
      }
      this.noticeZone(zone);
    }
  }

  private routineTurnsInARow(): number {
    const { logOfRoutine } = this.odds;
    if (logOfRoutine === 0) return NEVER;
    return Math.min(NEVER, Math.log(1 - this.rare.next()) / logOfRoutine) | 0;
  }

  private takeRareTurn(user: Host): void {
    const { world } = this;
    user.rareTick = world.tick;
    const turn: Rare = this.rare.weighted(this.odds.rare);
    if (turn === Rare.AccessWithAlert) this.access(user, this.rare, true);
    else if (user.failureOdds > 0 && this.routine.chance(user.failureOdds)) this.failWork(user);
    else {
      if (turn !== Rare.WorkWithPhishing) world.raise(user, Signal.ProcessAlert);
      if (turn !== Rare.WorkWithAlert) this.phish(user);
    }
  }

  private takeRoutineTurn(user: Host): void {
    const { routineWork, routineAccess } = this.odds;
    const roll = this.routine.next();
    if (roll < routineWork * user.failureOdds) this.failWork(user);
    else if (user.zone.isCutOff && roll >= 1 - routineAccess)
      this.access(user, this.routine, false);
  }

  private failWork({ zone }: Host): void {
    this.world.pay(zone.phase.work, Cause.Work, zone);
  }

  /** Only blocks can make it fail: the state of the server's services plays no part. */
  private access({ zone }: Host, random: Random, raisesFalseAlert: boolean): void {
    if (zone.reachable.length === 0) return;
    const server = random.pick(zone.reachable);
    const fails = zone.isCutOff && zone.isSeveredFrom(server.zone);
    if (fails) this.world.pay(zone.phase.access, Cause.Access, zone);
    if (fails || raisesFalseAlert) this.world.raise(server, Signal.NetworkAlert);
  }

  private phish(user: Host): void {
    const { world } = this;
    if (
      user.footholds.length === 0 &&
      world.attackers.some(({ footholdCount }) => footholdCount > 0)
    ) {
      world.plantAnchor(user);
    }
  }
}
