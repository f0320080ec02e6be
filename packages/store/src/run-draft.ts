import type { Bundle, Outcome, Trial } from "@redoubt/runner";
import { bytesOf, type Chunk, rowsOf, seedText } from "@redoubt/sim-core";
import type { Database } from "better-sqlite3";
import { saveBundle } from "./bundles.ts";

let drafts = 0;

/**
 * A run on its way into the store. Its episodes wait in a temporary table, which keeps memory flat,
 * locks nobody out and vanishes with the process. `commit` then stores the whole run in one step.
 */
export class RunDraft {
  private readonly table = `temp.draft_${drafts++}`;
  readonly addChunk: (chunk: Chunk, figures: Float64Array, names: readonly string[]) => void;

  constructor(
    private readonly db: Database,
    private readonly bundle: Bundle,
    private readonly trial: Trial,
  ) {
    // Rows are only appended, so a small cache (in KB) does as well as a large one.
    db.pragma("temp.cache_size = -512");
    db.exec(`CREATE TABLE ${this.table} (episode INTEGER PRIMARY KEY, score REAL, figures TEXT)`);
    const insert = db.prepare(`INSERT INTO ${this.table} VALUES (?, ?, ?)`);
    this.addChunk = db.transaction(
      ({ first, count }: Chunk, figures: Float64Array, names: readonly string[]) => {
        const metric = names.indexOf(trial.match.arena.metric.figure);
        for (const [index, row] of rowsOf(figures, count).entries()) {
          insert.run(first + index, row[metric], `[${row.join()}]`);
        }
      },
    );
  }

  /** Replaces the bundle's earlier run of this trial, except that a failure never replaces a score. */
  commit(outcome: Outcome): void {
    const { db, bundle } = this;
    db.transaction(() => {
      saveBundle(db, bundle);
      const key = { trial: this.saveTrial(outcome), bundle: bundle.hash };
      const where = "WHERE trial = :trial AND bundle = :bundle";
      const score = outcome.status === "ok" ? outcome : null;
      if (!score && db.prepare(`SELECT status FROM runs ${where}`).pluck().get(key) === "ok")
        return;

      db.prepare(`DELETE FROM runs ${where}`).run(key);
      const { lastInsertRowid: run } = db
        .prepare(
          `INSERT INTO runs (trial, bundle, status, message, is_trusted, seconds, finished_at, mean, stdev, figures, resampled_means, log)
           VALUES (:trial, :bundle, :status, :message, :isTrusted, :seconds, :now, :mean, :stdev, :figures, :resampled, :log)`,
        )
        .run({
          ...key,
          status: outcome.status,
          message: outcome.status === "ok" ? null : outcome.message,
          isTrusted: Number(outcome.isTrusted),
          seconds: outcome.seconds,
          now: new Date().toISOString(),
          mean: score?.mean ?? null,
          stdev: score?.stdev ?? null,
          figures: score && JSON.stringify(score.figures),
          resampled: score && bytesOf(score.resampledMeans),
          log: outcome.log,
        });
      if (score) db.prepare(`INSERT INTO episodes SELECT ?, * FROM ${this.table}`).run(run);
    }).immediate();
  }

  [Symbol.dispose](): void {
    this.db.exec(`DROP TABLE ${this.table}`);
  }

  private saveTrial(outcome: Outcome): number {
    const { match, seed, episodes } = this.trial;
    const { scenario, arena, opponent } = match;
    this.db
      .prepare("INSERT OR IGNORE INTO scenarios VALUES (?, ?, ?)")
      .run(scenario.hash, arena.name, JSON.stringify(scenario.data));
    const id = this.db
      .prepare(
        `INSERT INTO trials (scenario, rules_version, red, seed, episodes, scenario_name, better, metrics) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET scenario_name = excluded.scenario_name RETURNING id`,
      )
      .pluck()
      .get(
        scenario.hash,
        arena.rulesVersion,
        opponent.name,
        seedText(seed),
        episodes,
        scenario.name,
        arena.metric.better,
        JSON.stringify(match.metrics),
      ) as number;
    if (outcome.status === "ok") {
      this.db
        .prepare("UPDATE trials SET breakdowns = ? WHERE id = ?")
        .run(JSON.stringify(outcome.spec.breakdowns), id);
    }
    return id;
  }
}
