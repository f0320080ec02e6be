import { type Chunk, messageOf } from "@redoubt/sim-core";
import { failureOf, SubmissionError } from "../failure.ts";
import type { Session } from "../play/session.ts";
import type { Run } from "../run.ts";
import type { Backend } from "../scheduler/backend.ts";
import { BEAT_SECONDS } from "./link.ts";
import { type Answer, encodeResult, type Order, type Reply, unpackBundle } from "./messages.ts";

/** What an assignment needs of its worker. */
export interface Workplace {
  threads: Backend;
  fetch(key: string): Promise<string | null>;
  reply(reply: Reply): Promise<void>;
  notify(message: string): void;
}

/** An order on a worker: its session, and its answers until the sender has them. */
export class Assignment {
  /** For each chunk that is asked for, by its first episode. */
  private tasks = new Map<number, { answer?: Answer; sentAt?: number }>();
  private session?: Promise<Session>;
  private renewal = Promise.withResolvers<void>();
  private isDropped = false;

  constructor(
    readonly order: Omit<Order, "chunks">,
    private readonly place: Workplace,
  ) {}

  /** Takes the chunks that are asked for now, and returns those that are new. */
  renew(chunks: Chunk[]): Chunk[] {
    const known = this.tasks;
    this.tasks = new Map(chunks.map(({ first }) => [first, known.get(first) ?? {}]));
    const lostBefore = performance.now() - 1000 * BEAT_SECONDS;
    for (const [first, { answer, sentAt = Infinity }] of this.tasks)
      if (answer && sentAt < lostBefore) this.answer(first, answer);
    this.renewal.resolve();
    this.renewal = Promise.withResolvers();
    return chunks.filter(({ first }) => !known.has(first));
  }

  wants({ first }: Chunk): boolean {
    return this.tasks.has(first);
  }

  async answer(first: number, answer: Answer): Promise<void> {
    if (!this.tasks.has(first)) return;
    this.tasks.set(first, { answer, sentAt: performance.now() });
    await this.place.reply({ order: this.order.id, first, answer });
  }

  /** Undefined if it was dropped. */
  async play(chunk: Chunk): Promise<Answer | undefined> {
    try {
      this.session ??= this.open();
      const session = await this.session;
      return this.isDropped ? undefined : { played: encodeResult(await session.play(chunk)) };
    } catch (error) {
      if (this.isDropped) return undefined;
      if (error instanceof SubmissionError)
        return { played: { log: "", failure: failureOf(error) } };
      this.place.notify(`Left a chunk to other workers: ${messageOf(error)}`);
      return { obstacle: messageOf(error) };
    }
  }

  /** Stops the chunks under way. Nobody waits for them, so a fault in closing changes nothing. */
  async drop(): Promise<void> {
    this.isDropped = true;
    this.renew([]);
    await this.session?.then((session) => session[Symbol.asyncDispose]()).catch(() => {});
  }

  private async open(): Promise<Session> {
    const { parcels } = this.order;
    const run: Run = JSON.parse(await this.parcel(parcels.run));
    const bundle = unpackBundle(await this.parcel(parcels.bundle));
    const opponent = parcels.opponent
      ? unpackBundle(await this.parcel(parcels.opponent))
      : undefined;
    this.place.notify(`Playing ${bundle.manifest.name} on ${run.match.scenario.name}.`);
    return this.place.threads.open({ bundle, opponent }, run);
  }

  private async parcel(key: string): Promise<string> {
    while (!this.isDropped) {
      const renewed = this.renewal.promise;
      const text = await this.place.fetch(key);
      if (text !== null) return text;
      await this.place.reply({ order: this.order.id, needs: key });
      await renewed;
    }
    throw new Error("the order was dropped");
  }
}
