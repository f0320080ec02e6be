// A worker thread of PPO.

import { openModel, type TensorBackend } from "@redoubt/policy";
import { Piscina } from "piscina";
import { closeGames, type TrainingGame } from "../../recipe/opponents.ts";
import { openGames } from "../../recipe/plan.ts";
import { createShard, type Shard } from "./shard.ts";
import type { ShardSetup } from "./shard-threads.ts";

let shard: Shard;
let games: TrainingGame[] = [];

export default async function start(backend: TensorBackend): Promise<void> {
  const { plan, policy, critic, count } = Piscina.workerData as ShardSetup;
  const size = Math.ceil(plan.recipe.episodesPerUpdate / count);
  games = await openGames(plan);
  const models = {
    policy: await openModel(policy, backend),
    critic: critic && (await openModel(critic, backend)),
  };
  shard = createShard(models, games, size, plan.recipe);
}

export const collect: Shard["collect"] = (task) => shard.collect(task);
export const gradient: Shard["gradient"] = (task) => shard.gradient(task);
export const close = () => closeGames(games);
