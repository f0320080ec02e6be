import { setTimeout as sleep } from "node:timers/promises";
import { type Backend, type Outcome, playerOf, Scheduler } from "@redoubt/runner";
import { messageOf, type Progress, type ProgressBar } from "@redoubt/sim-core";
import type { Competition, Store } from "@redoubt/store";
import { draftRun } from "../runs/storing.ts";
import { drawFinal } from "./closing.ts";
import { type DueRun, dueRunsOf } from "./stages.ts";

const POLL_MILLISECONDS = 25;
const RETRY_MILLISECONDS = 30_000;

/** How far an entry has come with the runs that were due. */
export interface Playing {
  bundle: string;
  done: number;
  episodes: number;
}

export interface ScoringOptions {
  /** Plays each stored failure once more. */
  retryFailed?: boolean;
  /** Goes on for ever, with whatever any command makes due, and tries obstacles again. */
  isLasting?: boolean;
  progress?: Progress;
  onPlaying?(entries: Playing[]): void;
  /** Hears once of each fault that keeps an entry from being played, and is not its own. */
  notify(message: string): void;
}

/** The same for the same run, whichever competitions count it, and whichever of two bundles is its entry. */
const keyOf = ({ suite, opponent, entry }: DueRun) =>
  JSON.stringify([
    opponent.scenarioHash,
    { ...opponent.lineup, [suite.side]: playerOf(entry) },
    suite.rulesVersion,
    suite.seed,
    suite.episodes,
    suite.limits,
  ]);

/**
 * Keeps the scheduler's runs equal to those that the store has due. So it follows changed rules and
 * withdrawals, resumes after a kill, and can work beside another process: the first result stands.
 */
export class Scoring {
  /** Whether any entry could not be played. */
  hasMetObstacle = false;
  private readonly scheduler: Scheduler;
  private readonly underWay = new Map<string, AbortController>();
  /** When each run that has been tried may be tried again. */
  private readonly tried = new Map<string, number>();
  private readonly entries = new Map<string, Playing & { runs: number; hasBegun: boolean }>();
  private readonly told = new Set<string>();
  private bar?: ProgressBar;
  private isStale = false;
  private fault?: { error: unknown };

  constructor(
    private readonly store: Store,
    backend: Backend,
    private readonly options: ScoringOptions,
  ) {
    this.scheduler = new Scheduler(backend);
  }

  /** Plays those competitions until nothing is due that can be played. A closed one gets its final. */
  async play(ids: readonly string[]): Promise<void> {
    const { store, underWay } = this;
    try {
      for (;;) {
        const began = performance.now();
        const { standings } = store.revision();
        this.isStale = false;
        for (const id of ids) drawFinal(store, id);
        this.follow(ids);
        if (underWay.size === 0 && !this.options.isLasting) return;
        // On a large competition, looking must not take the time that playing needs.
        const pause = Math.max(POLL_MILLISECONDS, 10 * (performance.now() - began));
        const isCurrent = () =>
          !this.isStale &&
          store.revision().standings === standings &&
          performance.now() - began < RETRY_MILLISECONDS / 4;
        do await sleep(pause);
        while (isCurrent());
        if (this.fault) throw this.fault.error;
      }
    } finally {
      this.bar?.[Symbol.dispose]();
      for (const controller of underWay.values()) controller.abort();
    }
  }

  private follow(ids: readonly string[]): void {
    const { store, underWay, options } = this;
    const runs = store.snapshot(() =>
      ids.flatMap((id) =>
        dueRunsOf(store, store.competitions.find(id) as Competition, options.retryFailed),
      ),
    );
    const due = new Map(runs.map((run) => [keyOf(run), run]));
    for (const [key, controller] of underWay) if (!due.has(key)) controller.abort();
    const fresh = [...due].filter(
      ([key]) => !underWay.has(key) && (this.tried.get(key) ?? 0) <= performance.now(),
    );
    if (fresh.length === 0) return;
    for (const [key, run] of fresh) {
      this.playRun(key, run).catch((error) => {
        this.fault ??= { error };
      });
    }
    const left = this.entries
      .values()
      .reduce((sum, { episodes, done }) => sum + episodes - done, 0);
    this.bar?.[Symbol.dispose]();
    this.bar = options.progress?.(ids.join(", "), left);
  }

  private async playRun(key: string, due: DueRun): Promise<void> {
    const { store, options } = this;
    const { suite, opponent, entry } = due;
    const { hash } = entry;
    const single = { ...suite, opponents: [opponent] };
    const controller = new AbortController();
    const counts = this.entries.getOrInsert(hash, {
      bundle: hash,
      done: 0,
      episodes: 0,
      runs: 0,
      hasBegun: false,
    });
    counts.runs++;
    counts.episodes += suite.episodes;
    this.underWay.set(key, controller);
    try {
      const run = store.trials.runAgainst(suite, opponent);
      const storedId = () => store.runs.statusesOf(single, hash)[0].get(hash)?.id;
      const failure = options.retryFailed ? storedId() : undefined;
      using draft = await draftRun(store, run, playerOf(entry));
      const outcome: Outcome | undefined = await this.scheduler
        .play({
          run,
          owner: entry.uploader ?? (entry.team || hash),
          signal: controller.signal,
          load: () => {
            counts.hasBegun = true;
            this.report();
            return store.bundles.contestants(hash, run);
          },
          onChunk: (chunk, figures) => {
            draft.addChunk(chunk, figures);
            counts.done += chunk.count;
            this.bar?.advance(chunk.count);
            this.report();
          },
        })
        .catch((error) =>
          controller.signal.aborted ? undefined : this.setAside(key, due, messageOf(error)),
        );
      if (outcome === undefined) return;
      if (options.retryFailed) this.tried.set(key, Infinity);
      store.exclusively(() => {
        if (storedId() === failure) draft.commit(outcome);
      });
    } finally {
      this.underWay.delete(key);
      this.isStale = true;
      if (--counts.runs === 0) this.entries.delete(hash);
      this.report();
    }
  }

  /** It waits, with its reason in the store, so that the others need not. */
  private setAside(key: string, { entry }: DueRun, cause: string): undefined {
    this.hasMetObstacle = true;
    this.tried.set(key, this.options.isLasting ? performance.now() + RETRY_MILLISECONDS : Infinity);
    const message = `${entry.name} has to wait: ${cause}`;
    if (!this.told.has(message)) this.options.notify(message);
    this.told.add(message);
    if (entry.obstacle !== cause) this.store.bundles.setObstacle(entry.hash, cause);
  }

  private report(): void {
    this.options.onPlaying?.(
      [...this.entries.values()].flatMap(({ bundle, done, episodes, hasBegun }) =>
        hasBegun ? { bundle, done, episodes } : [],
      ),
    );
  }
}
