import { Random, type Seed, streamWords } from "@redoubt/sim-core";
import type { Rules } from "../scenario/compile.ts";
import { type BatchedStrategy, createMinds } from "../strategies/batched.ts";
import type { RedStrategy } from "../strategies/strategy.ts";
import type { BlueAction } from "./actions.ts";
import { createBlue } from "./blue.ts";
import { createGreen } from "./green.ts";
import { createRed } from "./red.ts";
import { createWorld } from "./world.ts";

/** The network's, and green's two. */
const SHARED_STREAMS = 3;

/** `size` episodes in step: how each starts, and the order of things within a tick. */
export function createGame(
  rules: Rules,
  strategy: RedStrategy | BatchedStrategy,
  size: number,
  menus: readonly (readonly BlueAction[])[],
  chosen: Int32Array,
) {
  const world = createWorld(rules, size);
  const { network, ledger, services, sensors, footholds, zonePhases } = world;
  const { tick, phase, live, firstZone } = network;
  const { attackerCount, defenderCount, ticks } = rules;
  const green = createGreen(world);
  const blue = createBlue(world, green, menus, chosen);
  const red = createRed(world, green, createMinds(strategy, world));
  const phaseEnd = new Int32Array(size);
  const isOver = new Uint8Array(size);

  function enterPhase(episode: number, next: number): void {
    phase[episode] = next;
    phaseEnd[episode] = tick[episode] + rules.scenario.phaseTicks[next];
    for (const { index, phases } of rules.zones) {
      zonePhases[firstZone(episode) + index] = phases[next];
      green.noticeZone(firstZone(episode) + index);
    }
  }

  function setPhases(): void {
    for (let episode = 0; episode < size; episode++) {
      if (tick[episode] === phaseEnd[episode] && live[episode] === 1)
        enterPhase(episode, phase[episode] + 1);
    }
  }

  function advanceClocks(): void {
    for (let episode = 0; episode < size; episode++) {
      if (live[episode] === 0 || ++tick[episode] < ticks) continue;
      live[episode] = 0;
      isOver[episode] = 1;
      red.retire(episode);
    }
  }

  return {
    world,
    blue,
    red,
    isOver,

    /** Starts episode number `index` of the seed, in place of the batch's `episode`. */
    reset(episode: number, seed: Seed, index: number): void {
      const words = streamWords(
        seed,
        index,
        "enterprise",
        SHARED_STREAMS + attackerCount + defenderCount,
      );
      let streams = 0;
      const newStream = () => new Random(words, streams++);

      tick[episode] = isOver[episode] = 0;
      live[episode] = 1;
      network.reset(episode, newStream());
      ledger.reset(episode);
      services.reset(episode);
      sensors.reset(episode);
      footholds.reset(episode);
      green.reset(episode, newStream(), newStream());
      for (let attacker = 0; attacker < attackerCount; attacker++)
        red.reset(episode, attacker, newStream());
      for (let seat = 0; seat < defenderCount; seat++)
        blue.reset(episode * defenderCount + seat, newStream());
      red.settle();
      enterPhase(episode, 0);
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

export type Game = ReturnType<typeof createGame>;
