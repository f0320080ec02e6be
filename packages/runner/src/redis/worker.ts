import { ARENA_NAMES, loadArena } from "@redoubt/arenas";
import { type Arena, messageOf } from "@redoubt/sim-core";
import { UnrecoverableError, Worker } from "bullmq";
import type { Machine } from "../evaluate.ts";
import { failureOf } from "../failure.ts";
import type { ChunkResult } from "../play/session.ts";
import { workerCount } from "../scheduler/backend.ts";
import { ThreadBackend } from "../scheduler/threads.ts";
import { connectRedis } from "./connection.ts";
import { type ChunkAnswer, type ChunkJob, decodeOrder, orderKey, queueOf } from "./messages.ts";
import { Sessions } from "./sessions.ts";

/** A chunk whose worker has been silent for this long goes to another. */
const LOCK_MILLISECONDS = 8000;

export interface WorkerOptions extends Omit<Machine, "trust"> {
  notify(message: string): void;
}

/** Plays chunks from Redis until it is closed, which waits for those under way. */
export async function startWorker(
  url: string,
  { workers: wanted, python, notify }: WorkerOptions,
): Promise<{ close(): Promise<void> }> {
  const workers = workerCount(wanted);
  const redis = await connectRedis(url, { maxRetriesPerRequest: null });
  // Always in threads, so that this one is free to renew its locks.
  const threads = new ThreadBackend(workers, { python });
  const sessions = new Sessions(async (run) => {
    const text = await redis.get(orderKey(run));
    if (text === null) throw new Error("its run has ended");
    const order = decodeOrder(text);
    notify(`Playing ${order.bundle.manifest.name} on ${order.run.match.scenario.name}.`);
    return threads.open(order.bundle, order.run);
  });

  async function play(arena: Arena, { run, rulesVersion, chunk }: ChunkJob): Promise<ChunkAnswer> {
    if (rulesVersion !== arena.rulesVersion) {
      throw new UnrecoverableError(
        `the chunk is of rules version ${rulesVersion}, and the worker has ${arena.rulesVersion}`,
      );
    }
    if ((await redis.exists(orderKey(run))) === 0) return null;
    const played: ChunkResult = await sessions
      .play(run, chunk)
      .catch((error) => ({ log: "", failure: failureOf(error) }));
    return "figures" in played ? { ...played, figures: [...played.figures] } : played;
  }

  const arenas = await Promise.all(ARENA_NAMES.map(loadArena));
  const takers = arenas.map((arena) =>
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
  const games = arenas.map((arena) => `${arena.name} rules version ${arena.rulesVersion}`);
  notify(`Ready to play ${games.join(", ")}; ${workers} at a time.`);

  return {
    async close() {
      await Promise.all(takers.map((taker) => taker.close(redis.status !== "ready")));
      await sessions.close();
      await threads[Symbol.asyncDispose]();
      redis.disconnect();
    },
  };
}
