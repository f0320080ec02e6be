import { Random } from "../../sim-core/src/random/random.ts";
import { Figure, NONE, SHARED_STREAMS } from "../src/rules/codes.ts";
import { BeliefMachine, hasTable } from "./beliefs.ts";
import { Defender } from "./blue.ts";
import { TILE_SIZE } from "./buffers.ts";
import { forgetUnsettled, vacate } from "./footholds.ts";
import { Green } from "./green.ts";
import { Ledger } from "./ledger.ts";
import { tableOf } from "./list.ts";
import { allocateHosts, type Host, hostCount, Zone } from "./network.ts";
import { ended } from "./news.ts";
import { OutsidePlayer, type Player } from "./player.ts";
import { Attacker, settle } from "./red.ts";
import * as scenario from "./scenario.ts";
import { reinstall } from "./services.ts";
import type { Tile } from "./tile.ts";
import { STOPPED, type Timer } from "./timers.ts";

const phaseTicks = tableOf<i32>(scenario.phaseCount, scenario.phaseTicks);
const networkRandom = new Random();

/** One slot of the batch, and how its episodes start. */
export class Episode {
  /** Its latest phase, the tick at which that ends, and the ticks until then. */
  phase: i32 = 0;
  private phaseEnd: i32 = 0;
  private readonly timer: Timer;
  footholdCount: i32 = 0;
  readonly defenders: StaticArray<Defender> = new StaticArray<Defender>(scenario.defenderCount);
  readonly attackers: StaticArray<Attacker> = new StaticArray<Attacker>(scenario.attackerCount);
  readonly zones: StaticArray<Zone> = new StaticArray<Zone>(scenario.zoneCount);
  readonly ledger: Ledger = new Ledger(this);
  readonly green: Green = new Green(this);
  private readonly firstHost: Host = allocateHosts();
  /** For each host, the points of reliability that each service has lost. */
  readonly wear: StaticArray<u8> = new StaticArray<u8>(hostCount * scenario.serviceCount);

  constructor(
    readonly tile: Tile,
    readonly slot: i32,
  ) {
    this.timer = tile.phases.next;
    tile.phases.add(this);
    for (let index = 0; index < scenario.defenderCount; index++)
      this.defenders[index] = new Defender(this, index);
    for (let index = 0; index < scenario.attackerCount; index++) {
      const id = slot * scenario.attackerCount + index;
      const player: Player = hasTable ? <Player>new BeliefMachine() : new OutsidePlayer(id);
      this.attackers[index] = new Attacker(this, index, player);
    }
    for (let index = 0; index < scenario.zoneCount; index++) {
      const defender = scenario.zoneDefender(index);
      const zone = new Zone(this, index, defender === NONE ? null : this.defenders[defender]);
      const attacker = scenario.zoneAttacker(index);
      this.zones[index] = zone;
      if (attacker === NONE) continue;
      zone.attacker = this.attackers[attacker];
      this.attackers[attacker].ownZones.push(zone);
    }
  }

  /** The tick being played, or between ticks the next one. */
  get tick(): i32 {
    return this.phaseEnd - max(0, this.timer.ticksLeft);
  }

  host(index: i32): Host {
    return this.firstHost.after(index);
  }

  /** The network's stream, green's two, each attacker's and each defender's. */
  seed(words: Int32Array): void {
    networkRandom.restart(words, 0);
    this.green.rareRandom.restart(words, 1);
    this.green.routineRandom.restart(words, 2);
    let stream = SHARED_STREAMS;
    for (let index = 0; index < scenario.attackerCount; index++)
      this.attackers[index].random.restart(words, stream++);
    for (let index = 0; index < scenario.defenderCount; index++)
      this.defenders[index].random.restart(words, stream++);
  }

  /** Call `seed` first. */
  reset(): void {
    this.tile.liveRows |= 1 << (this.slot % TILE_SIZE);
    this.phaseEnd = this.timer.ticksLeft = this.footholdCount = 0;
    forgetUnsettled();
    this.ledger.reset();
    for (let index = 0; index < scenario.zoneCount; index++) {
      const zone = this.zones[index];
      zone.reset(networkRandom);
      if (zone.defender === null) continue;
      this.ledger.changeRate(Figure.DefendedHostTicks, zone.hostCount);
      this.ledger.changeRate(Figure.CleanHostTicks, zone.hostCount);
    }
    for (let index = 0; index < hostCount; index++) {
      const host = this.host(index);
      host.signals = host.files = 0;
      reinstall(host);
      vacate(host);
    }
    this.green.reset();
    for (let index = 0; index < scenario.attackerCount; index++) this.attackers[index].reset();
    for (let index = 0; index < scenario.defenderCount; index++) this.defenders[index].reset();
    settle();
    this.enterPhase(0);
  }

  /** The last tick of the last phase has been played. */
  end(): void {
    this.tile.liveRows &= ~(1 << (this.slot % TILE_SIZE));
    this.timer.ticksLeft = STOPPED;
    for (let index = 0; index < scenario.attackerCount; index++)
      this.attackers[index].timer.ticksLeft = STOPPED;
    for (let index = 0; index < scenario.defenderCount; index++) this.defenders[index].stop();
    this.tile.ended.push(this);
    ended(this.slot);
  }

  enterPhase(phase: i32): void {
    this.phase = phase;
    this.phaseEnd += phaseTicks[phase];
    this.timer.ticksLeft = phaseTicks[phase];
    for (let index = 0; index < scenario.zoneCount; index++) {
      const zone = this.zones[index];
      zone.phase = zone.rules.phases[phase];
      this.green.noticePhase(zone);
    }
  }
}
