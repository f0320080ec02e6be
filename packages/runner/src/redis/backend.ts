import { randomUUID } from "node:crypto";
import { Game } from "@redoubt/arenas";
import { type Chunk, InputError } from "@redoubt/sim-core";
import { batchFor, type ChunkResult, type Session } from "../play/session.ts";
import type { Contestants, Run } from "../run.ts";
import type { Backend } from "../scheduler/backend.ts";
import { roomIn, type UnderWay } from "../scheduler/lanes.ts";
import { isRefusal, Link } from "./link.ts";
import {
  decodeResult,
  type Presence,
  parcelsOf,
  presenceKey,
  ROSTER,
  type ToSender,
  type ToWorker,
} from "./messages.ts";

/** A worker may be missing from the roster for this many beats, as when Redis has restarted empty. */
const GRACE_BEATS = 4;
/** After this many beats with work and no worker, the sender says so. */
const LONELY_BEATS = 2;
/** A chunk under which this many workers have died may be the cause, and goes to no more. */
const MAX_DEATHS = 3;

/** A run, for as long as its session is open. */
interface Turn {
  id: string;
  owner?: string;
  parcels: ReturnType<typeof parcelsOf>;
  /** By their first episodes. */
  tasks: Map<number, Task>;
  /** Why each worker that has tried cannot play it, by the worker's id. */
  obstacles: Map<string, string>;
}

interface Task extends UnderWay {
  turn: Turn;
  chunk: Chunk;
  result: PromiseWithResolvers<ChunkResult>;
  worker?: Worker;
  /** The ids of the workers that went while they had it. */
  deaths: Set<string>;
}

interface Worker extends Presence {
  id: string;
  tasks: Set<Task>;
  /** The turns in its last orders, whose threads and sandboxes it still has. */
  warm: Set<string>;
  missed: number;
  /** Breaks ties, so that several senders do not all favour one worker. */
  lot: number;
}

/** `notify` hears of workers that are missing or cannot play, and of a lost Redis. */
export async function connectWorkers(
  url: string,
  notify: (message: string) => void,
): Promise<Backend> {
  const backend = new RedisBackend(new Link(url, notify), notify);
  await backend.start();
  return backend;
}

/** Gives each chunk to a worker that has room for it, and to another if that one cannot play or goes. */
class RedisBackend implements Backend {
  private readonly workers = new Map<string, Worker>();
  private readonly turns = new Map<string, Turn>();
  /** Those that no worker has. */
  private readonly waiting = new Set<Task>();
  /** Those that are due their orders. */
  private readonly untold = new Set<Worker>();
  private readonly storing = new Set<string>();
  /** The ids of the workers whose obstacle has been told. */
  private readonly reported = new Set<string>();
  private pending?: NodeJS.Immediate;
  private lonelyBeats = 0;

  constructor(
    private readonly link: Link<ToSender, ToWorker>,
    private readonly notify: (message: string) => void,
  ) {}

  start(): Promise<void> {
    return this.link.start(
      () => this.callRoll(),
      (message) => this.receive(message),
    );
  }

  get lanes(): number {
    const turns = [...this.turns.values()];
    const able = this.present.filter(
      ({ id }) => turns.length === 0 || turns.some(({ obstacles }) => !obstacles.has(id)),
    );
    return able.reduce((sum, { lanes }) => sum + lanes, 0) || 1;
  }

  async open(contestants: Contestants, run: Run, owner?: string): Promise<Session> {
    const { spec } = batchFor(await Game.of(run.match), run, 1);
    const parcels = parcelsOf(contestants, run);
    const turn: Turn = { id: randomUUID(), owner, parcels, tasks: new Map(), obstacles: new Map() };
    this.turns.set(turn.id, turn);
    return {
      spec,
      isTrusted: false,
      play: (chunk) => {
        const result = Promise.withResolvers<ChunkResult>();
        const task: Task = { turn, chunk, owner, since: 0, result, deaths: new Set() };
        turn.tasks.set(chunk.first, task);
        this.takeBack(task);
        return result.promise;
      },
      [Symbol.asyncDispose]: async () => this.abandon(turn),
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const turn of this.turns.values()) this.abandon(turn);
    await this.dispatch();
    this.link[Symbol.dispose]();
  }

  private get present(): Worker[] {
    return [...this.workers.values()].filter(({ lanes }) => lanes > 0);
  }

  private ableFor({ obstacles }: Turn): Worker[] {
    return this.present.filter(({ id }) => !obstacles.has(id));
  }

  private async callRoll(): Promise<void> {
    const { commands } = this.link;
    const ids = await commands.smembers(ROSTER);
    const texts = ids.length > 0 ? await commands.mget(ids.map(presenceKey)) : [];
    for (const worker of this.workers.values()) worker.missed++;
    for (const [index, id] of ids.entries()) {
      const text = texts[index];
      if (text === null) await commands.srem(ROSTER, id);
      else this.meet(id, JSON.parse(text));
    }
    for (const worker of this.workers.values()) {
      if (worker.missed >= GRACE_BEATS) this.part(worker);
      else if (worker.tasks.size > 0) this.untold.add(worker);
    }
    const isLonely = this.waiting.size > 0 && this.present.length === 0;
    this.lonelyBeats = isLonely ? this.lonelyBeats + 1 : 0;
    if (this.lonelyBeats === LONELY_BEATS)
      this.notify(`Waiting for a "redoubt worker" of this release.`);
    this.dispatchSoon();
  }

  private meet(id: string, presence: Presence): void {
    const worker = this.workers.getOrInsertComputed(id, () => ({
      ...presence,
      id,
      tasks: new Set(),
      warm: new Set(),
      missed: 0,
      lot: Math.random(),
    }));
    worker.missed = 0;
    worker.lanes = Math.min(worker.lanes, presence.lanes);
  }

  private part(worker: Worker): void {
    if (worker.tasks.size > 0)
      this.notify(`Worker ${worker.name} is gone; its chunks go to others.`);
    this.workers.delete(worker.id);
    for (const task of worker.tasks) {
      if (task.deaths.add(worker.id).size < MAX_DEATHS) this.takeBack(task);
      else this.fail(task.turn, new InputError(`${MAX_DEATHS} workers died while they played it`));
    }
    // If it was only held up, it may get the same chunks again, so it is not told to stop.
    this.untold.delete(worker);
  }

  private receive(message: ToSender): void {
    const [worker, turn] = [this.workers.get(message.worker), this.turns.get(message.order)];
    if (worker === undefined || turn === undefined) return;
    if ("needs" in message) {
      this.supply(turn, message.needs);
      return;
    }
    const { answer, first } = message;
    const task = turn.tasks.get(first);
    if (task === undefined) return;
    if ("played" in answer) {
      const { played } = answer;
      const isAnyOtherAble = this.ableFor(turn).some((other) => other !== worker);
      if (!("failure" in played && played.lacksPackage && isAnyOtherAble)) {
        this.end(task).resolve(decodeResult(played));
        return;
      }
      this.ruleOut(worker, turn, "it lacks a Python package that an entry imports");
    } else if ("obstacle" in answer) this.ruleOut(worker, turn, answer.obstacle);
    else worker.lanes = 0;
    if (task.worker === worker) this.takeBack(task);
  }

  private ruleOut({ id, name }: Worker, turn: Turn, obstacle: string): void {
    turn.obstacles.set(id, obstacle);
    if (this.reported.has(id)) return;
    this.reported.add(id);
    this.notify(`Worker ${name} cannot play every entry: ${obstacle}`);
  }

  private async supply(turn: Turn, key: string): Promise<void> {
    const parcel = Object.values(turn.parcels).find((each) => each?.key === key);
    if (parcel === undefined || this.storing.has(key)) return;
    this.storing.add(key);
    try {
      await this.link.store(key, parcel.pack);
      // A worker looks again when it next hears from us.
      for (const worker of this.workers.values())
        if (worker.tasks.size > 0) this.untold.add(worker);
      this.dispatchSoon();
    } catch (error) {
      if (isRefusal(error)) this.fail(turn, new InputError(this.link.describe(error)));
    } finally {
      this.storing.delete(key);
    }
  }

  /** Leaves it with no worker, waiting for one. */
  private takeBack(task: Task): void {
    if (task.worker?.tasks.delete(task)) this.untold.add(task.worker);
    task.worker = undefined;
    this.waiting.add(task);
    this.dispatchSoon();
  }

  private end(task: Task): Task["result"] {
    this.takeBack(task);
    this.waiting.delete(task);
    task.turn.tasks.delete(task.chunk.first);
    return task.result;
  }

  private fail(turn: Turn, error: Error): void {
    for (const task of turn.tasks.values()) this.end(task).reject(error);
  }

  private abandon(turn: Turn): void {
    this.turns.delete(turn.id);
    this.fail(turn, new Error("the run was abandoned"));
  }

  /** Not at once, so that a run's next chunk is in the same orders that drop its last. */
  private dispatchSoon(): void {
    this.pending ??= setImmediate(() => this.dispatch());
  }

  private async dispatch(): Promise<void> {
    clearImmediate(this.pending);
    this.pending = undefined;
    for (const task of this.waiting) this.place(task);
    const untold = [...this.untold];
    this.untold.clear();
    await Promise.all(untold.map((worker) => this.tell(worker)));
  }

  private place(task: Task): void {
    const { present } = this;
    const { turn } = task;
    const able = this.ableFor(turn);
    if (able.length === 0 && present.length > 0) {
      const causes = new Set(present.map(({ id }) => turn.obstacles.get(id)).toSorted());
      this.fail(turn, new InputError(`no worker can play it: ${[...causes].join("; and ")}`));
      return;
    }
    // A free lane comes before a spare one, and then a worker that need not start the agents again.
    const meritOf = ({ lanes, tasks, warm, lot }: Worker) =>
      (tasks.size < lanes ? 4 : 0) + (warm.has(turn.id) ? 2 : 0) + lot;
    const [worker] = able
      .filter(({ lanes, tasks }) => roomIn(lanes, [...tasks])?.(task.owner))
      .sort((a, b) => meritOf(b) - meritOf(a));
    if (worker === undefined) return;
    this.waiting.delete(task);
    task.worker = worker;
    task.since = performance.now();
    worker.tasks.add(task);
    this.untold.add(worker);
  }

  private tell(worker: Worker): Promise<void> {
    const orders = [...Map.groupBy(worker.tasks, ({ turn }) => turn)].map(
      ([{ id, owner, parcels }, tasks]) => ({
        id,
        owner,
        parcels: {
          bundle: parcels.bundle.key,
          opponent: parcels.opponent?.key,
          run: parcels.run.key,
        },
        chunks: tasks.map(({ chunk }) => chunk),
      }),
    );
    worker.warm = new Set(orders.map(({ id }) => id));
    return this.link.send(worker.id, { sender: this.link.id, orders });
  }
}
