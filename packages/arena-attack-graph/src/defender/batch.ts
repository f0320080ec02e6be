import {
  allocateTeam,
  type Batch,
  ChangeLog,
  type Changes,
  checkActions,
  checkIndex,
  joinMemories,
} from "@redoubt/sim-core";
import { Kind } from "../attacker.ts";
import { createBatch } from "../batch.ts";
import { DEFENCE_BREAKDOWNS } from "../figures.ts";
import type { Recording } from "../replay/recording.ts";
import { Engine } from "../rules/engine.ts";
import type { Defence, Network } from "../scenario/network.ts";
import { describeDefender } from "./layout.ts";
import { ordersOf, Post } from "./post.ts";

/** The attacker's batch, with a seat for the defender beside it. */
export function createTwoSidedBatch(
  network: Network,
  defence: Defence,
  maxSteps: number,
  size: number,
): Batch {
  const spec = describeDefender(network, maxSteps);
  const { observations, masks, actions, messages } = allocateTeam([spec], size);
  const log = new ChangeLog(observations as Float32Array, masks);
  const station = { spec, orders: ordersOf(network, spec.layout), defence, log, actions };
  const posts = Array.from({ length: size }, (_, slot) => new Post(station, slot));
  const engines = posts.map(({ defender }) => new Engine(network, defender, maxSteps));
  const attack = createBatch(network, maxSteps, size, (slot) => engines[slot]);
  const attacks = attack.agents[0].actions;
  const parts = attacks.length / size;
  const rewards = new Float64Array(2 * size);
  const wasLive = new Uint8Array(size);

  return {
    ...attack,
    spec: {
      ...attack.spec,
      sides: [
        ...attack.spec.sides,
        { name: "defender", agents: 1, score: "defenderScore", breakdowns: DEFENCE_BREAKDOWNS },
      ],
      agents: [...attack.spec.agents, spec],
    },
    agents: [...attack.agents, { observations, masks, actions, messages }],
    rewards,
    changes: undefined,
    changesBySide: [attack.changes as Changes, log],
    reset(slot, seed, episode) {
      attack.reset(slot, seed, episode);
      posts[slot].reset(engines[slot], seed, episode);
      log.clear();
      rewards[slot] = rewards[size + slot] = 0;
    },
    step() {
      checkActions(spec, actions, attack.live);
      wasLive.set(attack.live);
      log.clear();
      attack.step();
      rewards.set(attack.rewards);
      for (let slot = 0; slot < size; slot++) {
        const engine = engines[slot];
        rewards[size + slot] = wasLive[slot] === 1 ? (engine.accounts?.reward ?? 0) : 0;
        if (wasLive[slot] === 1)
          posts[slot].observe(engine, attacks[slot * parts] === Kind.Connect);
      }
    },
    ownReward: (slot, agent) =>
      rewards[checkIndex("agent", agent, 2) * size + checkIndex("slot", slot, size)],
    record(slot) {
      const recorder = attack.record(slot);
      return {
        ...recorder,
        capture() {
          const frame = (recorder.finish() as Recording).frames.at(-1);
          if (frame) frame.defenderView = posts[slot].describe();
        },
      };
    },
    memory: () =>
      joinMemories([
        attack.memory(),
        { parts: [observations, masks, actions, messages, rewards], resume: () => log.clear() },
        ...posts.map((post) => post.memory()),
      ]),
  };
}
