// A worker thread of one training run.

import { type Backend, useBackend } from "@redoubt/policy";
import { Piscina } from "piscina";
import { openGames, type Plan } from "../recipe.ts";
import { createShard, type Shard } from "./shard.ts";

export interface ShardSetup {
  plan: Plan;
  episodes: number;
}

let shard: Shard;

export default async function start(backend: Backend): Promise<void> {
  const { plan, episodes } = Piscina.workerData as ShardSetup;
  const courses = (await openGames(plan)).map((game) => ({
    side: game.side,
    createBatch: (size: number) => game.createBatch(size, plan.recipe.wrappers),
  }));
  shard = createShard(await useBackend(backend), courses, episodes, plan.recipe);
}

export const collect: Shard["collect"] = (task) => shard.collect(task);
export const gradient: Shard["gradient"] = (task) => shard.gradient(task);
