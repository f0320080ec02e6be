import { addAbortListener } from "node:events";
import { Game } from "@redoubt/arenas";
import type { Backend } from "./backend.ts";
import { Job, type JobRequest, type Outcome } from "./job.ts";
import { roomIn, SLOW_SECONDS } from "./lanes.ts";

const PACE = {
  /** A run keeps its lane for this long, since starting its agents again takes time. */
  turnSeconds: 10,
  slowSeconds: SLOW_SECONDS,
};

/** Takes chunks from all waiting runs and feeds them to a back end, fairly between their owners. */
export class Scheduler {
  /** Oldest first. */
  private readonly jobs = new Set<Job>();
  /** Those that are in a turn. */
  private readonly playing = new Set<Job>();
  /** For each owner with a run here: how many, and the seconds of lanes that it has had. */
  private readonly shares = new Map<string | undefined, { jobs: number; seconds: number }>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly backend: Backend,
    private readonly pace = PACE,
  ) {}

  async play(request: JobRequest): Promise<Outcome> {
    const { run, owner, signal } = request;
    const job = new Job(request, await Game.of(run.match), this.backend);
    using _ = signal && addAbortListener(signal, () => job.abort(signal.reason));
    const share = this.shares.getOrInsert(owner, { jobs: 0, seconds: 0 });
    share.jobs++;
    this.jobs.add(job);
    // Not at once, so that runs that come together are weighed together.
    this.dispatchIn(0);
    try {
      return await job.outcome();
    } finally {
      this.jobs.delete(job);
      this.playing.delete(job);
      if (--share.jobs === 0) this.shares.delete(owner);
      this.dispatchIn(0);
    }
  }

  private dispatchIn(seconds: number): void {
    clearTimeout(this.timer);
    if (this.jobs.size > 0) this.timer = setTimeout(() => this.dispatch(), 1000 * seconds);
  }

  private dispatch(): void {
    for (let job = this.choose(); job !== undefined; job = this.choose()) {
      const share = this.shares.get(job.request.owner) as { seconds: number };
      this.playing.add(job);
      job.playNext().then((seconds) => {
        share.seconds += seconds;
        this.dispatch();
      });
    }
    for (const job of this.playing) {
      if (job.underWay.size > 0) continue;
      this.playing.delete(job);
      job.endTurn();
    }
    // Chunks turn slow, and workers come and go, with no event.
    this.dispatchIn(this.pace.slowSeconds / 10);
  }

  /** The job whose next chunk is to start now, if a lane is free for one. */
  private choose(): Job | undefined {
    const busy = [...this.playing].flatMap(({ request: { owner }, underWay }) =>
      [...underWay.values()].map((since) => ({ owner, since })),
    );
    const hasRoomFor = roomIn(this.backend.lanes, busy, this.pace.slowSeconds);
    if (hasRoomFor === undefined) return undefined;

    const held = Map.groupBy(busy, ({ owner }) => owner);
    const mayStart = (job: Job) => job.hasChunkToSend && hasRoomFor(job.request.owner);
    for (const job of this.playing)
      if (job.underWay.size === 0 && job.used.turn < this.pace.turnSeconds && mayStart(job))
        return job;

    // The owner that holds the fewest lanes and has had the least time; and of its runs, likewise.
    const claimOf = ({ request: { owner }, underWay, used }: Job) => [
      held.get(owner)?.length ?? 0,
      this.shares.get(owner)?.seconds ?? 0,
      underWay.size,
      used.total,
    ];
    let best: { job: Job; claim: number[] } | undefined;
    for (const job of this.jobs.values().filter(mayStart)) {
      const claim = claimOf(job);
      const place = claim.findIndex((value, index) => value !== best?.claim[index]);
      if (best === undefined || claim[place] < best.claim[place]) best = { job, claim };
    }
    return best?.job;
  }
}
