import { joinMemories, Random, type Seed, streamWords } from "@redoubt/sim-core";
import type { Rules } from "../scenario/compile.ts";
import { type BatchedStrategy, createBatchedPlayer } from "../strategies/batched.ts";
import type { RedStrategy } from "../strategies/strategy.ts";
import type { BlueAction } from "./actions.ts";
import { createBlue } from "./blue.ts";
import { createGreen } from "./green.ts";
import type { AttackerId, By, Slot, TypedBy } from "./ids.ts";
import type { Incident } from "./incidents.ts";
import { createRed } from "./red.ts";
import { createWorld } from "./world.ts";

/** The network's, and green's two. */
const SHARED_STREAMS = 3;

/** `size` episodes in step: how each starts, and the order of things within a tick. */
export function createEngine(
  rules: Rules,
  strategy: RedStrategy | BatchedStrategy,
  size: number,
  actionLists: readonly (readonly BlueAction[])[],
  chosen: Int32Array,
  incidents?: Incident[],
) {
  const world = createWorld(rules, size, incidents);
  const { network, ledger, services, sensors, footholds, zonePhases } = world;
  const { tick, phase, live, firstZone } = network;
  const { attackerCount, defenderCount, ticks } = rules;
  const streamCount = SHARED_STREAMS + attackerCount + defenderCount;
  const green = createGreen(world);
  const blue = createBlue(world, green, actionLists, chosen);
  const player = createBatchedPlayer(strategy, world);
  const red = createRed(world, green, player);
  const phaseEnd: By<Slot> = new Int32Array(size);
  const isOver: TypedBy<Slot, Uint8Array> = new Uint8Array(size);

  function enterPhase(slot: Slot, next: number): void {
    phase[slot] = next;
    phaseEnd[slot] = tick[slot] + rules.scenario.phaseTicks[next];
    for (const { index, phases } of rules.zones) {
      zonePhases[firstZone(slot) + index] = phases[next];
      green.noticeZone(firstZone(slot) + index);
    }
  }

  function setPhases(): void {
    for (let slot: Slot = 0; slot < size; slot++) {
      if (tick[slot] === phaseEnd[slot] && live[slot] === 1) enterPhase(slot, phase[slot] + 1);
    }
  }

  function advanceClocks(): void {
    for (let slot: Slot = 0; slot < size; slot++) {
      if (live[slot] === 0 || ++tick[slot] < ticks) continue;
      live[slot] = 0;
      isOver[slot] = 1;
      red.retire(slot);
    }
  }

  return {
    world,
    blue,
    red,
    isOver,

    memory: () =>
      joinMemories([
        { parts: [phaseEnd, isOver, zonePhases, world.redStreams], constants: [rules.zones] },
        ...[network, ledger, services, sensors, footholds, green, blue, red, player].map(
          ({ memory }) => memory,
        ),
      ]),

    /** Starts that episode of the seed, in place of the slot's last one. */
    reset(slot: Slot, seed: Seed, episode: number): void {
      const words = streamWords(seed, episode, "enterprise", streamCount);
      let streams = 0;
      const newStream = () => new Random(words, streams++);

      tick[slot] = isOver[slot] = 0;
      live[slot] = 1;
      network.reset(slot, newStream());
      ledger.reset(slot);
      services.reset(slot);
      sensors.reset(slot);
      footholds.reset(slot);
      green.reset(slot, newStream(), newStream());
      for (let attacker: AttackerId = 0; attacker < attackerCount; attacker++)
        red.reset(slot, attacker, newStream());
      for (let agent = 0; agent < defenderCount; agent++)
        blue.reset(slot * defenderCount + agent, newStream());
      red.settle();
      enterPhase(slot, 0);
    },

    playTick(): void {
      setPhases();
      sensors.clear();
      ledger.openTick();

      red.startActions();
      red.findDueActions();

      blue.act();
      green.act();
      red.act();

      red.handOver();
      red.settle();
      red.chargeImpacts();
      advanceClocks();
    },
  };
}

export type Engine = ReturnType<typeof createEngine>;
