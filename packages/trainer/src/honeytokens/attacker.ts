// A worker thread of the honeytoken report.

import { findEncoding, openPolicy } from "@redoubt/policy";
import { playChunk } from "@redoubt/sim-core";
import { deepQ } from "../q/deep.ts";
import type { QAlgorithm } from "../q/session.ts";
import { tabularQ } from "../q/tabular.ts";
import { openGames, type Plan } from "../recipe.ts";
import { type Counts, Sightings } from "./sightings.ts";

export interface AttackerTask {
  plan: Plan;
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

  const algorithm: QAlgorithm = recipe.algorithm === "dqn" ? deepQ : tabularQ;
  let learner = algorithm.firstLearner(
    plan,
    findEncoding(games[0].side, recipe.network).createEncoder(batch.spec),
  );
  const session = await algorithm.open(plan, games, { backend: "wasm", workers: 1 });
  while (!learning.isFull) {
    const result = await session.update(learner);
    learning.add(result.figures);
    ({ learner } = result);
  }
  await session.close();

  const { team, predictor } = await openPolicy(
    { ...learner.policy, exploration },
    games[0].side,
    batch,
  );
  for (let first = 0; !trained.isFull; first += CHUNK_EPISODES)
    trained.add(await playChunk(batch, team, { seed: recipe.seed, first, count: CHUNK_EPISODES }));
  predictor.dispose();
  return { learning: learning.counts, trained: trained.counts };
}
