import type { Crew, Played } from "@redoubt/runner";
import type { Chunk } from "@redoubt/sim-core";

const IDLE_MILLISECONDS = 1000;

interface Hired {
  crew: Promise<Crew>;
  busy: number;
  timer?: NodeJS.Timeout;
}

/** Keeps a run's threads and sandboxes from one of its chunks to the next. */
export class Crews {
  private readonly hired = new Map<string, Hired>();

  constructor(private readonly open: (run: string) => Promise<Crew>) {}

  async play(run: string, chunk: Chunk): Promise<Played> {
    const hired = this.hired.get(run) ?? { crew: this.open(run), busy: 0 };
    this.hired.set(run, hired);
    clearTimeout(hired.timer);
    hired.busy++;
    try {
      return await (await hired.crew).play(chunk);
    } finally {
      if (--hired.busy === 0) hired.timer = setTimeout(() => this.dismiss(run), IDLE_MILLISECONDS);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.hired.keys()].map((run) => this.dismiss(run)));
  }

  private async dismiss(run: string): Promise<void> {
    const { crew, timer } = this.hired.get(run) as Hired;
    this.hired.delete(run);
    clearTimeout(timer);
    // One that never opened has failed its chunks already.
    await (await crew.catch(() => undefined))?.close();
  }
}
