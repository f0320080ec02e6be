import { configureNativeBackend, type NeuralWeights, type TensorBackend } from "@redoubt/policy";
import { InputError, installedPath, messageOf } from "@redoubt/sim-core";
import type { TrainingPlan } from "../../recipe/plan.ts";
import type { Shard } from "./shard.ts";

export interface ShardSetup {
  plan: TrainingPlan;
  policy: NeuralWeights;
  critic?: NeuralWeights;
  count: number;
}

/** An idle thread must still hear from its sandboxes. */
const WITH_SANDBOXES = { atomics: "disabled" } as const;

/** A thread for each shard. */
export async function startShards(workerData: ShardSetup, backend: TensorBackend) {
  configureNativeBackend();
  const { Piscina } = await import("piscina");
  const filename = installedPath("dist/shard-worker.js");
  const meetsBundles = Object.keys(workerData.plan.bundles ?? {}).length > 0;
  await using cleanUp = new AsyncDisposableStack();
  // A pool for each, since a shard keeps its episodes from one task to the next.
  const pools = Array.from({ length: workerData.count }, () => {
    const pool = new Piscina({
      filename,
      minThreads: 1,
      maxThreads: 1,
      workerData,
      ...(meetsBundles && WITH_SANDBOXES),
    });
    cleanUp.defer(() => pool.destroy());
    // A thread must end its own sandboxes.
    if (meetsBundles) cleanUp.defer(() => pool.run(null, { name: "close" }));
    return pool;
  });

  const start = (pool: (typeof pools)[number]) => pool.run(backend);
  if (backend === "wasm") await Promise.all(pools.map(start));
  else {
    // In turn: TensorFlow's library sets itself up as it loads.
    for (const pool of pools)
      await start(pool).catch((error) => Promise.reject(new InputError(messageOf(error))));
  }
  const shards = pools.map<Shard>((pool) => ({
    collect: (task) => pool.run(task, { name: "collect" }),
    gradient: (task) => pool.run(task, { name: "gradient" }),
  }));
  return { shards, threads: cleanUp.move() };
}
