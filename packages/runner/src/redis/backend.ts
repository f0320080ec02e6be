import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Game } from "@redoubt/arenas";
import { InputError } from "@redoubt/sim-core";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import type { Bundle } from "../bundle/bundle.ts";
import { batchFor, type Session } from "../play/session.ts";
import type { Run } from "../run.ts";
import type { Backend } from "../scheduler/backend.ts";
import { connectRedis } from "./connection.ts";
import { type ChunkAnswer, type ChunkJob, encodeOrder, orderKey, queueOf } from "./messages.ts";

/** The most chunks in Redis at once. */
const LANES = 64;
const ORDER_SECONDS = 60;
const POLL_MILLISECONDS = 20;
const PATIENCE_MILLISECONDS = 2000;
/** Only matters for the jobs of a sender that was killed. */
const KEPT = { age: 24 * 3600 };

type ChunkQueue = Queue<ChunkJob, ChunkAnswer>;

/** `notify` hears when a run is waiting for a worker. */
export async function connectWorkers(
  url: string,
  notify: (message: string) => void,
): Promise<Backend> {
  const redis = await connectRedis(url);
  return {
    lanes: LANES,
    open: (bundle, run) => openThrough(redis, bundle, run, notify),
    [Symbol.asyncDispose]: async () => redis.disconnect(),
  };
}

/** Each chunk is read once, by its own job's id, however many workers came to play it. */
async function openThrough(
  redis: Redis,
  bundle: Bundle,
  entered: Run,
  notify: (message: string) => void,
): Promise<Session> {
  const game = await Game.of(entered.match);
  const { arena } = game;
  const { spec } = batchFor(game, entered, 1);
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
  await redis.set(orderKey(run), encodeOrder(bundle, entered), "EX", ORDER_SECONDS);
  const renew = () => redis.expire(orderKey(run), ORDER_SECONDS).catch(ignore);
  const heartbeat = setInterval(renew, (1000 * ORDER_SECONDS) / 6);
  const alone = () =>
    notify(
      `Waiting for a "redoubt worker" with ${arena.name} rules version ${arena.rulesVersion}.`,
    );

  const sent = new Set<string>();
  return {
    spec,
    isTrusted: false,
    async play(chunk) {
      const jobId = `${run}-${chunk.first}`;
      sent.add(jobId);
      await queue.add("chunk", { run, rulesVersion: arena.rulesVersion, chunk }, { jobId });
      const answer = await answerTo(queue, jobId, alone);
      await queue.remove(jobId);
      sent.delete(jobId);
      return "figures" in answer
        ? { ...answer, figures: Float64Array.from(answer.figures) }
        : answer;
    },
    async [Symbol.asyncDispose]() {
      clearInterval(heartbeat);
      await Promise.allSettled([
        redis.del(orderKey(run)),
        ...[...sent].map((id) => queue.remove(id)),
      ]);
      await queue.close();
    },
  };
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
