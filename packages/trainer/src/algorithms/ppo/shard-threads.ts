import { configureNativeBackend, type NeuralWeights, type TensorBackend } from "@redoubt/policy";
import { InputError, installedPath, messageOf } from "@redoubt/sim-core";
import type { TrainingPlan } from "../../recipe/plan.ts";
import type { Shard } from "./shard.ts";

export interface ShardSetup {
  plan: TrainingPlan;
  policy: NeuralWeights;
  count: number;
}

/** A thread for each shard. With no backend asked for, it is the native one if that loads. */
export async function startShards(workerData: ShardSetup, wanted?: TensorBackend) {
  configureNativeBackend();
  const { Piscina } = await import("piscina");
  const filename = installedPath("dist/shard-worker.js");
  await using cleanUp = new AsyncDisposableStack();
  // A pool for each, since a shard keeps its episodes from one task to the next.
  const pools = Array.from({ length: workerData.count }, () => {
    const pool = new Piscina({ filename, minThreads: 1, maxThreads: 1, workerData });
    return cleanUp.adopt(pool, () => pool.destroy());
  });

  async function start(backend: TensorBackend): Promise<TensorBackend> {
    // In turn: TensorFlow's library sets itself up as it loads.
    for (const pool of pools) await pool.run(backend);
    return backend;
  }

  const backend = await start(wanted ?? "native").catch((error) => {
    if (wanted === undefined) return start("wasm");
    throw wanted === "native" ? new InputError(messageOf(error)) : error;
  });
  const shards = pools.map<Shard>((pool) => ({
    collect: (task) => pool.run(task, { name: "collect" }),
    gradient: (task) => pool.run(task, { name: "gradient" }),
  }));
  return { shards, backend, threads: cleanUp.move() };
}
