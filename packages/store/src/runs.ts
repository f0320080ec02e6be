import { type Failure, type Limits, limitsText, type Outcome, type Suite } from "@redoubt/runner";
import type { Database } from "better-sqlite3";
import { RunDraft } from "./run-draft.ts";
import type { Trials } from "./trials.ts";

export interface StoredScore {
  status: "ok";
  mean: number;
  stdev: number;
  figures: Record<string, number>;
  resampledMeans: Float64Array;
}

/** What can be told of a run without reading it. */
export interface RunStatus {
  id: number;
  trial: number;
  bundle: string;
  status: Outcome["status"];
  /** 1 if it is a failure of the opposing bundle. */
  byOpponent: number;
}

export type StoredRun = RunStatus &
  (StoredScore | Failure) & {
    isTrusted: boolean;
    /** Null if the release that played it stored none. */
    limits: Limits | null;
  };

type RunRow = RunStatus &
  Pick<StoredScore, "mean" | "stdev"> &
  Record<"message" | "figures" | "limits", string> & { isTrusted: number; resampled: Buffer };

/** Each bundle's results, and their episodes. */
export class Runs {
  constructor(
    private readonly db: Database,
    private readonly trials: Trials,
  ) {}

  draft(): RunDraft {
    return new RunDraft(this.db, this.trials);
  }

  /**
   * For each opponent, the run that counts for each bundle, or for just that one: a score before a
   * failure, and the later of two. If the suite has limits, only runs under those count.
   */
  statusesOf(suite: Suite, bundle?: string): Map<string, RunStatus>[] {
    const select = this.db.prepare<object, RunStatus>(
      `SELECT id, trial, bundle, status, is_opponents AS byOpponent FROM runs
       WHERE trial = :trial ${bundle === undefined ? "" : "AND bundle = :bundle"}
         AND (:limits IS NULL OR :limits = coalesce(limits, (SELECT first_limits FROM competitions WHERE id = :competition)))
       ORDER BY status = 'ok', id`,
    );
    const { competition } = suite;
    const limits = suite.limits && limitsText(suite.limits);
    return this.trials.of(suite).map((trial) => {
      const rows = trial ? select.all({ trial: trial.id, bundle, limits, competition }) : [];
      return new Map(rows.map((row) => [row.bundle, row]));
    });
  }

  /** The bundle's run against each opponent, where it has one. */
  of(suite: Suite, bundle: string): (StoredRun | undefined)[] {
    const found = this.statusesOf(suite, bundle).map((statuses) => statuses.get(bundle));
    return found.map(this.reader());
  }

  /** What reads runs whole. */
  reader(): (run: RunStatus | undefined) => StoredRun | undefined {
    const select = this.db.prepare<[number], RunRow>(
      `SELECT message, is_trusted AS isTrusted, limits, mean, stdev, figures, resampled_means AS resampled
       FROM runs WHERE id = ?`,
    );
    return (run) => {
      if (run === undefined) return undefined;
      const { message, isTrusted, limits, mean, stdev, figures, resampled } = select.get(
        run.id,
      ) as RunRow;
      const common = { ...run, isTrusted: isTrusted === 1, limits: JSON.parse(limits) };
      if (run.status !== "ok") return { ...common, status: run.status, message };
      const resampledMeans = new Float64Array(new Uint8Array(resampled).buffer);
      return { ...common, status: "ok", mean, stdev, figures: JSON.parse(figures), resampledMeans };
    };
  }

  /** Every episode's score, in order. */
  scoresOf(run: number): number[] {
    return this.db
      .prepare<[number], number>("SELECT score FROM episodes WHERE run = ? ORDER BY episode")
      .pluck()
      .all(run);
  }

  /** Every episode's value of the run's figure with that index, in order. */
  columnOf(run: number, figure: number): number[] {
    return this.db
      .prepare<[string, number], number>(
        "SELECT figures ->> ? FROM episodes WHERE run = ? ORDER BY episode",
      )
      .pluck()
      .all(`$[${figure}]`, run);
  }

  /** In the order of the run's own figures. */
  figuresOf(run: number, episode: number): number[] {
    const select = this.db.prepare("SELECT figures FROM episodes WHERE run = ? AND episode = ?");
    return JSON.parse(select.pluck().get(run, episode) as string);
  }

  logOf(run: number): string {
    return this.db.prepare("SELECT log FROM runs WHERE id = ?").pluck().get(run) as string;
  }
}
