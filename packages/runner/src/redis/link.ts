import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, messageOf } from "@redoubt/sim-core";
import { Redis, type RedisOptions } from "ioredis";
import { keyOf } from "./messages.ts";

/**
 * Each process does its duty once a beat. Others' silence is counted in beats, not by the clock, so
 * that a process that was suspended, or had lost Redis, gives up on nobody.
 */
export const BEAT_SECONDS = 1;
/** How long Redis keeps a parcel or an inbox that nobody uses. */
const KEPT_SECONDS = 60;
const TIMEOUT_MILLISECONDS = 3000;
const RECONNECT_MILLISECONDS = 250;
const MESSAGES_AT_ONCE = 1000;

const OPTIONS = {
  lazyConnect: true,
  connectTimeout: TIMEOUT_MILLISECONDS,
  retryStrategy: () => RECONNECT_MILLISECONDS,
  // A command fails at once rather than waits, since the next beat says it all again.
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  // These use commands that a restricted user may not have.
  enableReadyCheck: false,
  disableClientInfo: true,
  maintNotifications: "disabled",
} satisfies RedisOptions;

const inboxOf = (id: string) => keyOf("inbox", id);

/** Whether Redis answered with an error, as when it is out of memory, rather than not at all. */
export const isRefusal = (error: unknown) => error instanceof Error && error.name === "ReplyError";

/** One process's place in Redis: an inbox, a beat, and parcels. It says when Redis goes and returns. */
export class Link<Incoming, Outgoing> implements Disposable {
  readonly id = randomUUID();
  readonly commands: Redis;
  private readonly inbox: Redis;
  /** Apart and with no timeout, so that a large bundle on a slow line holds up no beat. */
  private readonly parcels: Redis;
  private readonly connections: Redis[] = [];
  /** Only the host: the URL may hold a password. */
  private readonly name: string;
  /** Since the last beat. */
  private cause?: unknown;
  private refusal?: unknown;
  private isClosed = false;

  constructor(
    url: string,
    private readonly notify: (message: string) => void,
  ) {
    if (!/^rediss?:\/\//.test(url) || !URL.canParse(url))
      throw new InputError("--redis takes a URL, such as redis://localhost:6379");
    this.name = `Redis at ${new URL(url).host}`;
    const connection = (socketTimeout?: number) => {
      const redis = new Redis(url, { ...OPTIONS, socketTimeout }).on("error", (error) => {
        this.cause ??= error;
      });
      this.connections.push(redis);
      return redis;
    };
    this.commands = connection(TIMEOUT_MILLISECONDS);
    this.inbox = connection(TIMEOUT_MILLISECONDS);
    this.parcels = connection();
  }

  /** Fails at once if Redis cannot be used. After that, a lost connection is made again. */
  async start(duty: () => Promise<void>, receive: (message: Incoming) => void): Promise<void> {
    try {
      for (const redis of this.connections) await redis.connect();
      await duty();
    } catch (error) {
      this[Symbol.dispose]();
      throw new InputError(`${this.describe(error)}; start redis-server, or correct --redis`);
    }
    this.beat(duty);
    this.listen(receive);
  }

  /** The message may be lost. */
  async send(to: string, message: Outgoing): Promise<void> {
    await Promise.all([
      this.commands.rpush(inboxOf(to), JSON.stringify(message)),
      this.commands.expire(inboxOf(to), KEPT_SECONDS),
    ]).catch((error) => this.note(error));
  }

  async store(key: string, pack: () => string): Promise<void> {
    if (!(await this.parcels.expire(key, KEPT_SECONDS)))
      await this.parcels.set(key, pack(), "EX", KEPT_SECONDS);
  }

  /** Null if it is not there, or Redis is not. */
  fetch(key: string): Promise<string | null> {
    return this.parcels.getex(key, "EX", KEPT_SECONDS).catch((error) => {
      if (isRefusal(error)) throw error;
      return null;
    });
  }

  describe(error: unknown): string {
    const cause = isRefusal(error) ? error : (this.cause ?? error);
    return `${this.name}: ${(messageOf(cause) || "no answer").replace(/\.$/, "")}`;
  }

  [Symbol.dispose](): void {
    this.isClosed = true;
    for (const redis of this.connections) redis.disconnect();
  }

  private note(error: unknown): void {
    if (isRefusal(error)) this.refusal = error;
  }

  private async beat(duty: () => Promise<void>): Promise<void> {
    // One missed beat is no news: a process that is resumed finds its connections timed out.
    const lostAt = 2;
    let missed = 0;
    for (;;) {
      await sleep(1000 * BEAT_SECONDS, undefined, { ref: false });
      if (this.isClosed) return;
      const { refusal } = this;
      this.refusal = undefined;
      try {
        if (this.inbox.status !== "ready") throw new Error("no answer");
        await duty();
        if (refusal) throw refusal;
        if (missed >= lostAt) this.notify(`${this.name} is back.`);
        missed = 0;
      } catch (error) {
        if (++missed === lostAt) {
          this.notify(`Lost ${this.describe(error)}. Waiting for it to come back.`);
          if (!isRefusal(error) && this.parcels.status === "ready") this.parcels.disconnect(true);
        }
      }
      if (missed === 0) this.cause = undefined;
    }
  }

  private async listen(receive: (message: Incoming) => void): Promise<void> {
    const key = inboxOf(this.id);
    while (!this.isClosed) {
      const [first, more] = await Promise.all([
        this.inbox.blpop(key, BEAT_SECONDS),
        this.inbox.lpop(key, MESSAGES_AT_ONCE),
      ]).catch((error) => {
        this.note(error);
        return sleep(RECONNECT_MILLISECONDS, [null, null], { ref: false });
      });
      for (const text of [...(first?.slice(1) ?? []), ...(more ?? [])]) receive(JSON.parse(text));
    }
  }
}
