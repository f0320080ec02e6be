// A worker thread of the honeytoken study.

import { openPolicy } from "@redoubt/policy";
import { playChunk, rowsOf } from "@redoubt/sim-core";
import { ALGORITHMS, firstCheckpoint, openGames, type TrainingPlan } from "@redoubt/trainer";
import { type Counts, Sightings } from "./sightings.ts";

export interface AttackerTask {
  plan: TrainingPlan;
  /** The detection points that belong to honeytokens. */
  points: string[];
  episodes: number;
  exploration: number;
  trainedEpisodes: number;
}

export type Observed = Record<"learning" | "trained", Counts>;

const CHUNK_EPISODES = 100;

/** Trains one attacker, and then lets it play without learning. */
export default async function observeAttacker(task: AttackerTask): Promise<Observed> {
  const { plan, points, episodes, exploration, trainedEpisodes } = task;
  const { recipe } = plan;
  const games = await openGames(plan);
  const batch = games[0].createBatch(CHUNK_EPISODES);
  const [learning, trained] = [episodes, trainedEpisodes].map(
    (most) => new Sightings(batch.spec.figures, points, most),
  );

  const start = firstCheckpoint(plan, games[0]);
  const resources = { backend: "wasm", workers: 1 } as const;
  await using learner = await ALGORITHMS[recipe.algorithm].open(start, games, resources);
  let state = start.learner;
  while (!learning.isFull) {
    const update = await learner.update(state, 0);
    learning.add(update.episodes);
    ({ state } = update);
  }

  const { team, model } = await openPolicy({ ...state.policy, exploration }, games[0].side, batch);
  using _ = model;
  for (let first = 0; !trained.isFull; first += CHUNK_EPISODES) {
    const chunk = { seed: recipe.seed, first, count: CHUNK_EPISODES };
    trained.add(rowsOf(await playChunk(batch, team, chunk), CHUNK_EPISODES));
  }
  return { learning: learning.counts, trained: trained.counts };
}
