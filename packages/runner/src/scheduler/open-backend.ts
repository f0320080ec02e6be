import { InputError } from "@redoubt/sim-core";
import type { Machine } from "../evaluate.ts";
import { type Backend, workerCount } from "./backend.ts";
import { ThreadBackend } from "./threads.ts";

/** The workers behind that Redis, if a URL is given, and otherwise this machine. */
export async function openBackend(
  { redis, ...machine }: Machine & { redis?: string },
  notify: (message: string) => void,
): Promise<Backend> {
  const workers = workerCount(machine.workers);
  if (redis === undefined) return new ThreadBackend(workers, machine);
  if (machine.trust)
    throw new InputError("workers always confine bundles; leave out --trust or --redis");
  return (await import("../redis/backend.ts")).connectWorkers(redis, notify);
}

/** Redis's client is slow to load, so only those who use it do. */
export const startWorker: typeof import("../redis/worker.ts").startWorker = async (...options) =>
  (await import("../redis/worker.ts")).startWorker(...options);
