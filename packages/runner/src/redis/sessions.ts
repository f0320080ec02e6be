import type { Chunk } from "@redoubt/sim-core";
import type { ChunkResult, Session } from "../play/session.ts";

const IDLE_MILLISECONDS = 1000;

interface Kept {
  session: Promise<Session>;
  busy: number;
  timer?: NodeJS.Timeout;
}

/** Keeps a run's threads and sandboxes from one of its chunks to the next. */
export class Sessions {
  private readonly kept = new Map<string, Kept>();

  constructor(private readonly open: (run: string) => Promise<Session>) {}

  async play(run: string, chunk: Chunk): Promise<ChunkResult> {
    const kept = this.kept.get(run) ?? { session: this.open(run), busy: 0 };
    this.kept.set(run, kept);
    clearTimeout(kept.timer);
    kept.busy++;
    try {
      return await (await kept.session).play(chunk);
    } finally {
      if (--kept.busy === 0) kept.timer = setTimeout(() => this.dismiss(run), IDLE_MILLISECONDS);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.kept.keys()].map((run) => this.dismiss(run)));
  }

  private async dismiss(run: string): Promise<void> {
    const { session, timer } = this.kept.get(run) as Kept;
    this.kept.delete(run);
    clearTimeout(timer);
    // One that never opened has failed its chunks already.
    await (await session.catch(() => undefined))?.[Symbol.asyncDispose]();
  }
}
