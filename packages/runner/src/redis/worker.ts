import { hostname } from "node:os";
import { ARENA_NAMES, loadArena } from "@redoubt/arenas";
import type { Chunk } from "@redoubt/sim-core";
import type { Machine } from "../evaluate.ts";
import { workerCount } from "../scheduler/backend.ts";
import { roomIn, SLOW_SECONDS, type UnderWay } from "../scheduler/lanes.ts";
import { ThreadBackend } from "../scheduler/threads.ts";
import { Assignment } from "./assignment.ts";
import { BEAT_SECONDS, Link } from "./link.ts";
import { type Presence, presenceKey, ROSTER, type ToSender, type ToWorker } from "./messages.ts";

const PRESENCE_SECONDS = 4 * BEAT_SECONDS;
/** A sender that has been silent for this many beats is dead or suspended. */
const PATIENCE_BEATS = 10;

export interface WorkerOptions extends Omit<Machine, "trust"> {
  notify(message: string): void;
}

/** Plays chunks from Redis until it is disposed of, which waits for those under way. */
export async function startWorker(
  url: string,
  { workers, python, notify }: WorkerOptions,
): Promise<AsyncDisposable> {
  // Always in threads, so that this one is free to keep the beat.
  const threads = new ThreadBackend(workerCount(workers), { python });
  const arenas = await Promise.all(ARENA_NAMES.map(loadArena));
  const worker = new Worker(new Link(url, notify), threads, notify);
  await worker.start();
  const games = arenas.map((arena) => `${arena.name} rules version ${arena.rulesVersion}`);
  notify(`Ready to play ${games.join(", ")}; ${threads.lanes} at a time.`);
  return worker;
}

/** Follows the orders of any number of senders, in one set of lanes. */
class Worker implements AsyncDisposable {
  private readonly senders = new Map<
    string,
    { orders: Map<string, Assignment>; silence: number }
  >();
  /** Oldest first. */
  private readonly waiting = new Set<{ assignment: Assignment; chunk: Chunk }>();
  private readonly busy = new Set<UnderWay>();
  /** What must end before the worker does. */
  private readonly chores = new Set<Promise<void>>();
  private timer?: NodeJS.Timeout;
  private isLeaving = false;

  constructor(
    private readonly link: Link<ToWorker, ToSender>,
    private readonly threads: ThreadBackend,
    private readonly notify: (message: string) => void,
  ) {}

  start(): Promise<void> {
    return this.link.start(
      () => this.beat(),
      (message) => this.follow(message),
    );
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.isLeaving = true;
    // If Redis is lost, the presence expires by itself.
    await this.announce().catch(() => {});
    this.dispatch();
    await this.finishChores();
    this.link[Symbol.dispose]();
    for (const sender of this.senders.keys()) this.follow({ sender, orders: [] });
    await this.finishChores();
    await this.threads[Symbol.asyncDispose]();
  }

  private async announce(): Promise<void> {
    const { commands, id } = this.link;
    const presence: Presence = {
      name: `${hostname()}/${process.pid}`,
      lanes: this.isLeaving ? 0 : this.threads.lanes,
    };
    await Promise.all([
      commands.set(presenceKey(id), JSON.stringify(presence), "EX", PRESENCE_SECONDS),
      commands.sadd(ROSTER, id),
    ]);
  }

  private async beat(): Promise<void> {
    await this.announce();
    for (const [sender, known] of this.senders) {
      if (++known.silence < PATIENCE_BEATS) continue;
      this.notify("A sender has gone silent; stopping its chunks.");
      this.follow({ sender, orders: [] });
    }
  }

  private follow({ sender, orders }: ToWorker): void {
    const before = this.senders.get(sender)?.orders ?? new Map<string, Assignment>();
    const now = new Map<string, Assignment>();
    for (const { chunks, ...order } of orders) {
      const assignment =
        before.get(order.id) ??
        new Assignment(order, {
          threads: this.threads,
          notify: this.notify,
          fetch: (key) => this.link.fetch(key),
          reply: (reply) => this.link.send(sender, { worker: this.link.id, ...reply }),
        });
      now.set(order.id, assignment);
      for (const chunk of assignment.renew(chunks)) this.waiting.add({ assignment, chunk });
    }
    for (const [id, assignment] of before) if (!now.has(id)) this.track(assignment.drop());
    if (now.size === 0) this.senders.delete(sender);
    else this.senders.set(sender, { orders: now, silence: 0 });
    this.dispatch();
  }

  private dispatch(): void {
    for (const task of this.waiting) {
      const { assignment, chunk } = task;
      if (this.isLeaving) this.track(assignment.answer(chunk.first, { isLeaving: true }));
      else if (assignment.wants(chunk)) {
        if (!roomIn(this.threads.lanes, [...this.busy])?.(assignment.order.owner)) continue;
        this.track(this.play(assignment, chunk));
      }
      this.waiting.delete(task);
    }
    clearTimeout(this.timer);
    // Chunks turn slow with no event.
    if (this.waiting.size > 0)
      this.timer = setTimeout(() => this.dispatch(), (1000 * SLOW_SECONDS) / 10);
  }

  private async play(assignment: Assignment, chunk: Chunk): Promise<void> {
    const lane = { owner: assignment.order.owner, since: performance.now() };
    this.busy.add(lane);
    const answer = await assignment.play(chunk);
    this.busy.delete(lane);
    this.dispatch();
    if (answer) await assignment.answer(chunk.first, answer);
  }

  private track(chore: Promise<void>): void {
    this.chores.add(chore);
    chore.finally(() => this.chores.delete(chore));
  }

  private async finishChores(): Promise<void> {
    while (this.chores.size > 0) await Promise.all(this.chores);
  }
}
