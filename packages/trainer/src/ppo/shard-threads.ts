import { type Backend, configureNativeBackend } from "@redoubt/policy";
import { InputError, installedPath, messageOf } from "@redoubt/sim-core";
import type { Plan } from "../recipe.ts";
import type { Shard } from "./shard.ts";
import type { ShardSetup } from "./shard-worker.ts";

export interface ShardThreads {
  shards: Shard[];
  backend: Backend;
  close(): Promise<void>;
}

/** A thread for each shard. With no backend asked for, it is the native one if that loads. */
export async function startShards(
  plan: Plan,
  count: number,
  wanted?: Backend,
): Promise<ShardThreads> {
  configureNativeBackend();
  const { Piscina } = await import("piscina");
  const workerData: ShardSetup = {
    plan,
    episodes: Math.ceil(plan.recipe.episodesPerUpdate / count),
  };
  // A pool for each, since a shard keeps its episodes from one task to the next.
  const pools = Array.from(
    { length: count },
    () =>
      new Piscina({
        filename: installedPath("dist/shard-worker.js"),
        minThreads: 1,
        maxThreads: 1,
        workerData,
      }),
  );
  const close = async () => void (await Promise.all(pools.map((pool) => pool.destroy())));

  async function start(backend: Backend): Promise<Backend> {
    // In turn: TensorFlow's library sets itself up as it loads.
    for (const pool of pools) await pool.run(backend);
    return backend;
  }

  try {
    const backend = await (wanted ? start(wanted) : start("native").catch(() => start("wasm")));
    const shards = pools.map(
      (pool): Shard => ({
        collect: (task) => pool.run(task, { name: "collect" }),
        gradient: (task) => pool.run(task, { name: "gradient" }),
      }),
    );
    return { shards, backend, close };
  } catch (error) {
    await close();
    throw wanted === "native" ? new InputError(messageOf(error)) : error;
  }
}
