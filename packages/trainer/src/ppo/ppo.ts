import { useBackend } from "@redoubt/policy";
import { initialAdam } from "../adam.ts";
import type { Algorithm } from "../algorithm.ts";
import { firstNetwork } from "../first-network.ts";
import { startShards } from "./shard-threads.ts";
import { type PpoLearner, ppoUpdate } from "./update.ts";

/** With fewer, a thread spends its time on calls to TensorFlow rather than in them. */
const MIN_EPISODES_PER_THREAD = 4;

export const ppo: Algorithm<PpoLearner> = {
  title: "PPO",
  firstLearner({ recipe }, encoder) {
    const policy = firstNetwork(recipe, encoder);
    return { policy, adam: initialAdam(policy.parameters.length), updates: 0 };
  },
  async open(plan, games, resources) {
    const tf = await useBackend("wasm");
    const workers = Math.min(
      resources.workers,
      Math.ceil(plan.recipe.episodesPerUpdate / MIN_EPISODES_PER_THREAD),
    );
    const { shards, backend, close } = await startShards(plan, workers, resources.backend);
    const classroom = { shards, courses: games.length };
    return {
      backend,
      workers,
      close,
      update: (before, spent) => ppoUpdate(tf, classroom, plan.recipe, before, spent),
    };
  },
};
