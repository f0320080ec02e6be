import { Random, type Seed, streamWords } from "@redoubt/sim-core";
import { RedAction } from "./actions.ts";
import { Attacker } from "./attacker.ts";
import { Defender } from "./blue.ts";
import { Green, greenOdds } from "./green.ts";
import { Cause } from "./ledger.ts";
import { drawNetwork, type Foothold } from "./network.ts";
import { carryOutRed } from "./red.ts";
import type { Rules } from "./rules.ts";
import type { RedStrategy } from "./strategies/strategy.ts";
import { World } from "./world.ts";

/** The network's, and green's two. */
const SHARED_STREAMS = 3;

/** One episode, and the order of things within a tick. */
export class Episode {
  readonly world: World;
  readonly defenders: Defender[] = [];
  readonly green: Green;
  private phaseEnd = 0;

  constructor(rules: Rules, strategy: RedStrategy, seed: Seed, index: number) {
    const { attackerCount, defenderCount, scenario } = rules;
    const words = streamWords(
      seed,
      index,
      "enterprise",
      SHARED_STREAMS + attackerCount + defenderCount,
    );
    let streams = 0;
    const newStream = () => new Random(words, streams++);

    const network = drawNetwork(rules, newStream());
    const attackers: Attacker[] = [];
    this.world = new World(rules, network, attackers);
    this.green = new Green(this.world, greenOdds(scenario), newStream(), newStream());
    while (attackers.length < attackerCount) {
      attackers.push(new Attacker(attackers.length, newStream(), rules, network, strategy));
    }
    while (this.defenders.length < defenderCount) {
      this.defenders.push(new Defender(this.world, this.green, newStream()));
    }
    for (const inside of scenario.red.startInside) {
      this.world.plantAnchor(attackers[inside].startHost);
      attackers[inside].settle();
    }
    this.enterPhase(0);
  }

  get isOver(): boolean {
    return this.world.tick === this.world.rules.ticks;
  }

  /** Plays one tick with the actions that the defenders have submitted. */
  playTick(): void {
    const { world, green, defenders } = this;
    const { attackers, ledger, handovers, tick } = world;

    if (tick === this.phaseEnd) this.enterPhase(world.phase + 1);
    world.clearSignals();
    ledger.openTick();

    for (let index = 0; index < attackers.length; index++) this.prepare(attackers[index]);
    for (let index = 0; index < defenders.length; index++) defenders[index].act();
    green.act();
    for (let index = 0; index < attackers.length; index++) {
      const attacker = attackers[index];
      if (attacker.dueTick !== tick || attacker.isDropped) continue;
      if (carryOutRed(world, green, attacker)) attacker.successTick = tick;
    }

    while (handovers.length > 0) {
      const foothold = handovers.shift() as Foothold;
      foothold.isAnchor = true;
      world.addFoothold(foothold);
    }
    for (let index = 0; index < attackers.length; index++) this.conclude(attackers[index]);
    ledger.heldHostTicks += world.heldHosts;
    ledger.rootHostTicks += world.rootHosts;
    world.tick++;
  }

  private enterPhase(phase: number): void {
    const { world } = this;
    world.phase = phase;
    this.phaseEnd += world.rules.scenario.phaseTicks[phase];
    for (const zone of world.zones) zone.phase = zone.rules.phases[phase];
    this.green.noticePhase();
  }

  /** An attacker without footholds learns and chooses nothing, but what it started still runs down. */
  private prepare(attacker: Attacker): void {
    const { tick, ledger } = this.world;
    if (attacker.footholdCount > 0) {
      attacker.update(tick);
      if (attacker.dueTick < tick) attacker.start(tick);
    }
    if (attacker.dueTick === tick && attacker.action !== RedAction.Sleep) {
      ledger.countRed(attacker.action);
      attacker.isDropped = attacker.acting === null;
    }
  }

  private conclude(attacker: Attacker): void {
    if (attacker.footholdCount === 0) return;
    const { world } = this;
    attacker.settle();
    if (!attacker.startsInside) world.ledger.activeAttackerTicks++;
    // An Impact is paid for when it falls due, whether it succeeds, fails or is dropped.
    if (attacker.dueTick === world.tick && attacker.action === RedAction.Impact) {
      const { zone } = attacker.target;
      world.pay(zone.phase.impact, Cause.Impact, zone);
    }
  }
}
