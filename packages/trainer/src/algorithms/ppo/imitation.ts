// Behavioural cloning: a bundle plays, and the policy learns to predict what it does.

import { type Bundle, MAX_LIMIT, openOnBatch, runOf } from "@redoubt/runner";
import { type Chunk, type EnvironmentSpec, InputError, sideBatch } from "@redoubt/sim-core";
import type { TrainingGame } from "../../recipe/opponents.ts";

/** What a bundle did in a chunk. Plain data. */
export interface Demonstration {
  /** The names of each agent's actions, under the bundle's wrappers. */
  labels: string[][];
  /** For each episode, every agent's action in each tick. */
  episodes: number[][];
}

export type Teacher = ReturnType<typeof createTeacher>;

/** It plays one chunk at a time, of up to `size` episodes. */
export function createTeacher(bundle: Bundle, games: readonly TrainingGame[], size: number) {
  const opened = new Map<number, Awaited<ReturnType<typeof openInGame>>>();
  let latest: Promise<unknown> = Promise.resolve();
  return {
    demonstrate(game: number, chunk: Chunk): Promise<Demonstration> {
      const demonstration = latest.then(async () => {
        const player = opened.get(game) ?? (await openInGame(bundle, games[game], size));
        opened.set(game, player);
        return player.demonstrate(chunk);
      });
      latest = demonstration;
      return demonstration;
    },
    async [Symbol.asyncDispose]() {
      for (const player of opened.values()) await player[Symbol.asyncDispose]();
    },
  };
}

/** The bundle, confined as when it is scored, in a batch of its own that has its wrappers. */
async function openInGame(bundle: Bundle, game: TrainingGame, size: number) {
  const { name, wrappers } = bundle.manifest;
  const run = runOf({ ...game.match, wrappers }, 0, size, { cpuSeconds: MAX_LIMIT });
  const batch = game.createBatch(size, wrappers);
  const own = sideBatch(batch, game.side.name);
  const labels = own.spec.agents.map(({ action }) => action.labels);
  const played = new Map<number, number[]>();
  const ofSlot: number[][] = [];
  const recording: typeof batch = {
    ...batch,
    reset(slot, seed, episode) {
      ofSlot[slot] = [];
      played.set(episode, ofSlot[slot]);
      batch.reset(slot, seed, episode);
    },
    step() {
      for (const [slot, actions] of ofSlot.entries())
        if (batch.live[slot]) for (const agent of own.agents) actions.push(agent.actions[slot]);
      batch.step();
    },
  };
  const { bundle: opponent, machine = {} } = game.sparring ?? {};
  const session = await openOnBatch({ bundle, opponent }, run, recording, machine);
  return {
    async demonstrate(chunk: Chunk): Promise<Demonstration> {
      played.clear();
      const result = await session.play(chunk);
      if ("failure" in result)
        throw new InputError(`${name} cannot be imitated: ${result.failure.message}`);
      const episodes = Array.from({ length: chunk.count }, (_, at) => played.get(chunk.first + at));
      return { labels, episodes: episodes as number[][] };
    },
    [Symbol.asyncDispose]: () => session[Symbol.asyncDispose](),
  };
}

/** Each seat's action in each tick, under other wrappers. The same actions make the same episodes. */
export function replay({ labels, episodes }: Demonstration, { agents }: EnvironmentSpec) {
  const translations = agents.map(({ action }, agent) => {
    const indices = new Map(action.labels.map((label, index) => [label, index]));
    return labels[agent].map((label) => indices.get(label) ?? action.timing?.wait ?? 0);
  });
  return (seat: number, tick: number) => {
    const agent = seat % agents.length;
    return translations[agent][
      episodes[(seat - agent) / agents.length][tick * agents.length + agent]
    ];
  };
}
