import { type Limits, limitsText, type Outcome, type Suite } from "@redoubt/runner";
import { bytesOf, type Chunk, rowsOf } from "@redoubt/sim-core";
import type { Database } from "better-sqlite3";
import type { Trials } from "./trials.ts";

let drafts = 0;

/**
 * A run on its way into the store. Its episodes wait in a temporary table, which keeps memory flat,
 * locks nobody out and vanishes with the process. `commit` then stores the whole run in one step.
 */
export class RunDraft {
  private readonly id = drafts++;

  constructor(
    private readonly db: Database,
    private readonly trials: Trials,
  ) {
    // Rows are only appended, so a small cache (in KB) does as well as a large one.
    db.exec(`PRAGMA temp.cache_size = -512;
      CREATE TEMP TABLE IF NOT EXISTS drafts (draft, episode, figures, PRIMARY KEY (draft, episode)) WITHOUT ROWID`);
  }

  readonly addChunk = ({ first, count }: Chunk, figures: Float64Array) => {
    const insert = this.db.prepare("INSERT INTO temp.drafts VALUES (?, ?, ?)");
    this.db.transaction(() => {
      for (const [index, row] of rowsOf(figures, count).entries())
        insert.run(this.id, first + index, `[${row.join()}]`);
    })();
  };

  /**
   * Replaces the bundle's earlier run of this trial under these limits, except that a failure never
   * replaces a score. Call it inside a transaction, once the bundle and the scenario are stored.
   * The suite is of that one run. Two bundles that met each commit the same episodes as their own.
   */
  commit(suite: Suite, bundle: string, outcome: Outcome): void {
    const { db } = this;
    const score = outcome.status === "ok" ? outcome : null;
    const trial = this.trials.save(suite, score?.spec.breakdowns);
    const key = { trial, bundle, limits: limitsText(suite.limits as Limits) };
    const where = "WHERE trial = :trial AND bundle = :bundle AND limits = :limits";
    db.prepare("DELETE FROM obstacles WHERE bundle = ?").run(bundle);
    if (!score && db.prepare(`SELECT status FROM runs ${where}`).pluck().get(key) === "ok") return;

    db.prepare(`DELETE FROM runs ${where}`).run(key);
    const { lastInsertRowid: run } = db
      .prepare(
        `INSERT INTO runs (trial, bundle, limits, status, message, is_opponents, is_trusted, seconds, finished_at, mean, stdev, figures, resampled_means, log)
         VALUES (:trial, :bundle, :limits, :status, :message, :isOpponents, :isTrusted, :seconds, :now, :mean, :stdev, :figures, :resampled, :log)`,
      )
      .run({
        ...key,
        status: outcome.status,
        message: outcome.status === "ok" ? null : outcome.message,
        isOpponents: Number("isOpponents" in outcome),
        isTrusted: Number(outcome.isTrusted),
        seconds: outcome.seconds,
        now: new Date().toISOString(),
        mean: score?.mean ?? null,
        stdev: score?.stdev ?? null,
        figures: score && JSON.stringify(score.figures),
        resampled: score && bytesOf(score.resampledMeans),
        log: outcome.log,
      });
    if (!score) return;
    const metric = score.spec.figures.indexOf(suite.metrics[0].figure);
    db.prepare(
      "INSERT INTO episodes SELECT ?, episode, figures ->> ?, figures FROM temp.drafts WHERE draft = ?",
    ).run(run, `$[${metric}]`, this.id);
  }

  [Symbol.dispose](): void {
    this.db.prepare("DELETE FROM temp.drafts WHERE draft = ?").run(this.id);
  }
}
