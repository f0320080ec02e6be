import { InputError, messageOf } from "@redoubt/sim-core";
import { Redis, type RedisOptions } from "ioredis";

/** Fails at once if Redis cannot be reached. After that, a lost connection is made again. */
export async function connectRedis(url: string, options: RedisOptions = {}): Promise<Redis> {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url))
    throw new InputError("--redis takes a URL, such as redis://localhost:6379");
  const redis = new Redis(url, { ...options, lazyConnect: true });
  let cause: unknown;
  redis.on("error", (error) => {
    cause ??= error;
  });
  try {
    await redis.connect();
    await redis.ping();
    return redis;
  } catch (error) {
    redis.disconnect();
    // Only the host: the URL may hold a password.
    const problem = messageOf(cause ?? error) || "no answer";
    throw new InputError(
      `Redis at ${new URL(url).host}: ${problem}; start redis-server, or correct --redis`,
    );
  }
}
