import { checkActions, checkIndex } from "../contract/agent.ts";
import type { Batch, EnvironmentSpec, Memory, Recorder, Values } from "../contract/batch.ts";
import { checkWholeNumber } from "../input/errors.ts";
import type { Seed } from "../random/seeds.ts";
import { allocateTeam } from "./buffers.ts";
import { ChangeLog } from "./change-log.ts";
import { joinMemories } from "./snapshot.ts";

/** One slot of an arena that has one agent. It writes its own rows through the change log. */
export interface SoloEpisode {
  readonly reward: number;
  readonly isTerminated: boolean;
  readonly isTruncated: boolean;
  readonly isLive: boolean;
  reset(seed: Seed, episode: number): void;
  /** Its action is the numbers from `first` on, which have been checked. */
  step(actions: Int32Array, first: number): void;
  readFigures(into: Float64Array): void;
  readState(into: Float32Array): void;
  details(): object;
  record(): Recorder;
  memory(): Memory;
}

/** Joins such episodes into a batch. */
export function soloBatch<Layout, Observations extends Values>(
  spec: EnvironmentSpec<Layout>,
  size: number,
  create: (log: ChangeLog<Observations>, slot: number) => SoloEpisode,
): Batch<Layout, Observations> {
  const [agent] = spec.agents;
  const buffers = allocateTeam(spec.agents, size);
  const observations = buffers.observations as Observations;
  const { masks, actions, messages } = buffers;
  const log = new ChangeLog(observations, masks);
  const episodes = Array.from({ length: size }, (_, slot) => create(log, slot));
  const rewards = new Float64Array(size);
  const [terminated, truncated, live] = [0, 1, 2].map(() => new Uint8Array(size));
  const parts = agent.action.sizes.length;
  const at = (slot: number) => episodes[checkIndex("slot", slot, size)];

  return {
    spec,
    size,
    agents: [{ observations, masks, actions, messages }],
    rewards,
    terminated,
    truncated,
    live,
    changes: log,
    reset(slot, seed, episode) {
      checkWholeNumber("the episode", episode, 0, Number.MAX_SAFE_INTEGER);
      at(slot).reset(seed, episode);
      log.clear();
      rewards[slot] = terminated[slot] = truncated[slot] = 0;
      live[slot] = 1;
    },
    step() {
      checkActions(agent, actions, live);
      log.clear();
      for (let slot = 0; slot < size; slot++) {
        rewards[slot] = 0;
        if (live[slot] === 0) continue;
        const episode = episodes[slot];
        episode.step(actions, slot * parts);
        rewards[slot] = episode.reward;
        terminated[slot] = +episode.isTerminated;
        truncated[slot] = +episode.isTruncated;
        live[slot] = +episode.isLive;
      }
    },
    readFigures: (slot, into) => at(slot).readFigures(into),
    isIdle: () => true,
    ownReward: (slot) => rewards[checkIndex("slot", slot, size)],
    readState: (slot, into) => at(slot).readState(into),
    details: (slot) => at(slot).details(),
    record: (slot) => at(slot).record(),
    memory: () =>
      joinMemories([
        {
          parts: [observations, masks, actions, messages, rewards, terminated, truncated, live],
          constants: [spec, log],
          resume: () => log.clear(),
        },
        ...episodes.map((episode) => episode.memory()),
      ]),
  };
}
