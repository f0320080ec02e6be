import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Farm, Order, Played } from "@redoubt/runner";
import { type Chunk, InputError } from "@redoubt/sim-core";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { connectRedis } from "./connection.ts";
import { type ChunkAnswer, type ChunkJob, encodeOrder, orderKey, queueOf } from "./messages.ts";

/** The most chunks in Redis at once, and so the most workers that one run can keep busy. */
const WINDOW = 512;
const ORDER_SECONDS = 60;
const POLL_MILLISECONDS = 20;
const PATIENCE_MILLISECONDS = 2000;
/** Only matters for the jobs of a sender that was killed. */
const KEPT = { age: 24 * 3600 };

type ChunkQueue = Queue<ChunkJob, ChunkAnswer>;

/** `notify` hears when a run is waiting for a worker. */
export async function connectFarm(
  url: string,
  notify: (message: string) => void,
): Promise<{ farm: Farm; close(): void }> {
  const redis = await connectRedis(url);
  return {
    farm: (order, chunks) => playThrough(redis, order, chunks, notify),
    close: () => redis.disconnect(),
  };
}

/** Each chunk is read once, by its own job's id, however many workers came to play it. */
async function* playThrough(
  redis: Redis,
  order: Order,
  chunks: readonly Chunk[],
  notify: (message: string) => void,
): AsyncGenerator<Played> {
  const { arena } = order.match;
  const run = randomUUID();
  const queue: ChunkQueue = new Queue(queueOf(arena), {
    connection: redis,
    streams: { events: { maxLen: 10 } },
    // Another worker may have what one lacks.
    defaultJobOptions: { attempts: 3, backoff: 500, removeOnComplete: KEPT, removeOnFail: KEPT },
  });
  // The commands that we wait for report the same errors.
  const ignore = () => {};
  queue.on("error", ignore);
  const idOf = ({ first }: Chunk) => `${run}-${first}`;
  const send = (some: readonly Chunk[]) =>
    queue.addBulk(
      some.map((chunk) => ({
        name: "chunk",
        data: { run, rulesVersion: arena.rulesVersion, chunk },
        opts: { jobId: idOf(chunk) },
      })),
    );
  const renew = () => redis.expire(orderKey(run), ORDER_SECONDS).catch(ignore);
  const heartbeat = setInterval(renew, (1000 * ORDER_SECONDS) / 6);
  const alone = () =>
    notify(
      `Waiting for a "redoubt worker" with ${arena.name} rules version ${arena.rulesVersion}.`,
    );

  let next = 0;
  try {
    await redis.set(orderKey(run), encodeOrder(order), "EX", ORDER_SECONDS);
    await send(chunks.slice(0, WINDOW));
    for (; next < chunks.length; next++) {
      const answer = await answerTo(queue, idOf(chunks[next]), alone);
      await queue.remove(idOf(chunks[next]));
      if (next + WINDOW < chunks.length) await send([chunks[next + WINDOW]]);
      yield "figures" in answer
        ? { ...answer, figures: Float64Array.from(answer.figures) }
        : answer;
    }
  } finally {
    clearInterval(heartbeat);
    const left = chunks.slice(next, next + WINDOW + 1).map((chunk) => queue.remove(idOf(chunk)));
    await Promise.allSettled([redis.del(orderKey(run)), ...left]);
    await queue.close();
  }
}

/** Asks rather than listens: an event can be missed while the connection is down, and a state cannot. */
async function answerTo(queue: ChunkQueue, id: string, onAlone: () => void) {
  let checkAt = performance.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    const job = await queue.getJob(id);
    if (job === undefined || job.finishedOn) {
      if (job?.returnvalue) return job.returnvalue;
      if (job?.failedReason) throw new InputError(`no worker could play it: ${job.failedReason}`);
      throw new Error("the run was interrupted: Redis has lost it");
    }
    if (performance.now() > checkAt) {
      checkAt = Number.POSITIVE_INFINITY;
      if ((await queue.getWorkersCount()) === 0) onAlone();
    }
    await sleep(POLL_MILLISECONDS);
  }
}
