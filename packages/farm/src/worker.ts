import { availableParallelism } from "node:os";
import { ARENAS, loadArena } from "@redoubt/arenas";
import {
  type CommandOptions,
  failureOf,
  MAX_WORKERS,
  openCrew,
  type Played,
} from "@redoubt/runner";
import { type Arena, checkWholeNumber, messageOf } from "@redoubt/sim-core";
import { UnrecoverableError, Worker } from "bullmq";
import { connectRedis } from "./connection.ts";
import { Crews } from "./crews.ts";
import { type ChunkAnswer, type ChunkJob, decodeOrder, orderKey, queueOf } from "./messages.ts";

/** A chunk whose worker has been silent for this long goes to another. */
const LOCK_MILLISECONDS = 8000;

export interface WorkerOptions extends Pick<CommandOptions, "python"> {
  /** How many chunks to play at once. All cores by default. */
  workers?: number;
  notify(message: string): void;
}

/** Plays chunks from Redis until it is closed, which waits for those under way. */
export async function startWorker(
  url: string,
  { workers = availableParallelism(), python, notify }: WorkerOptions,
): Promise<{ close(): Promise<void> }> {
  checkWholeNumber("workers", workers, 1, MAX_WORKERS);
  const redis = await connectRedis(url, { maxRetriesPerRequest: null });
  // Always in threads, so that this one is free to renew its locks.
  const crews = new Crews(async (run) => {
    const text = await redis.get(orderKey(run));
    if (text === null) throw new Error("its run has ended");
    const order = await decodeOrder(text);
    notify(`Playing ${order.bundle.manifest.name} on ${order.match.scenario.name}.`);
    return openCrew(order, workers, { python });
  });

  async function play(arena: Arena, { run, rulesVersion, chunk }: ChunkJob): Promise<ChunkAnswer> {
    if (rulesVersion !== arena.rulesVersion) {
      throw new UnrecoverableError(
        `the chunk is of rules version ${rulesVersion}, and the worker has ${arena.rulesVersion}`,
      );
    }
    if ((await redis.exists(orderKey(run))) === 0) return null;
    const played: Played = await crews
      .play(run, chunk)
      .catch((error) => ({ log: "", failure: failureOf(error) }));
    return "figures" in played ? { ...played, figures: [...played.figures] } : played;
  }

  const arenas = await Promise.all([...ARENAS.keys()].map(loadArena));
  const takers = arenas.map(({ arena }) =>
    new Worker<ChunkJob, ChunkAnswer>(queueOf(arena), ({ data }) => play(arena, data), {
      connection: redis,
      concurrency: workers,
      lockDuration: LOCK_MILLISECONDS,
      stalledInterval: LOCK_MILLISECONDS / 4,
      maxStalledCount: 5,
    })
      .on("failed", (_, error) => notify(`A chunk was not played: ${error.message}`))
      .on("error", (error) => notify(`Redis: ${messageOf(error)}`)),
  );
  await Promise.all(takers.map((taker) => taker.waitUntilReady()));
  const games = arenas.map(({ arena }) => `${arena.name} rules version ${arena.rulesVersion}`);
  notify(`Ready to play ${games.join(", ")}; ${workers} at a time.`);

  return {
    async close() {
      await Promise.all(takers.map((taker) => taker.close(redis.status !== "ready")));
      await crews.close();
      redis.disconnect();
    },
  };
}
