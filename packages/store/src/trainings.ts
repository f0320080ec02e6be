import { hostname } from "node:os";
import type { Database } from "better-sqlite3";

export type TrainingStatus = "running" | "done" | "interrupted" | "diverged" | "failed";

export interface Training {
  id: string;
  name: string;
  arena: string;
  side: string;
  backend: string;
  recipe: object;
}

export interface StoredTraining extends Training {
  /** A run that was killed could not say so: it is "killed" if its process is known to be gone. */
  status: TrainingStatus | "killed";
  startedAt: string;
  updatedAt: string;
  updates: number;
}

export type MetricRow = { update: number } & Partial<Record<string, number>>;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as { code?: string }).code === "EPERM";
  }
}

/** Training runs, and a row of metrics for each of their updates. */
export class Trainings {
  constructor(private readonly db: Database) {}

  /** Starts a run, or resumes one from that update and forgets any later ones. */
  open(training: Training, updates: number) {
    const { db } = this;
    const { id, recipe } = training;
    const now = () => new Date().toISOString();
    db.transaction(() => {
      db.prepare(
        `INSERT INTO trainings VALUES (:id, :name, :backend, :recipe, 'running', :now, :now, :arena, :side, :host, :pid)
         ON CONFLICT DO UPDATE SET name = :name, backend = :backend, recipe = :recipe, status = 'running', updated_at = :now, host = :host, pid = :pid`,
      ).run({
        ...training,
        recipe: JSON.stringify(recipe),
        now: now(),
        host: hostname(),
        pid: process.pid,
      });
      db.prepare("DELETE FROM training_metrics WHERE training = ? AND number > ?").run(id, updates);
    }).immediate();

    const insert = db.prepare("INSERT OR REPLACE INTO training_metrics VALUES (?, ?, ?)");
    const mark = db.prepare("UPDATE trainings SET status = ?, updated_at = ? WHERE id = ?");
    return {
      add: db.transaction((row: MetricRow) => {
        insert.run(id, row.update, JSON.stringify(row));
        mark.run("running", now(), id);
      }).immediate,
      end: (status: TrainingStatus) => void mark.run(status, now(), id),
    };
  }

  /** The ids of the runs whose process has gone without a word. */
  killed(): string[] {
    return this.db
      .prepare<[string], { id: string; pid: number }>(
        "SELECT id, pid FROM trainings WHERE status = 'running' AND host = ?",
      )
      .all(hostname())
      .flatMap(({ id, pid }) => (isAlive(pid) ? [] : id));
  }

  /** Newest first. */
  list(): StoredTraining[] {
    const killed = this.killed();
    return this.db
      .prepare<[], Omit<StoredTraining, "recipe"> & { recipe: string }>(
        `SELECT id, name, arena, side, backend, recipe, status, started_at AS startedAt, updated_at AS updatedAt,
                coalesce((SELECT max(number) FROM training_metrics WHERE training = id), 0) AS updates
         FROM trainings ORDER BY rowid DESC`,
      )
      .all()
      .map((row) => ({
        ...row,
        recipe: JSON.parse(row.recipe),
        status: killed.includes(row.id) ? "killed" : row.status,
      }));
  }

  /** In order, and thinned evenly to about `most`. Evaluations and the last row are always among them. */
  metricsOf(id: string, most = 1000): MetricRow[] {
    return this.db
      .prepare<{ id: string; most: number }, string>(
        `WITH run AS (SELECT max(number) AS last FROM training_metrics WHERE training = :id)
         SELECT metrics FROM training_metrics, run
         WHERE training = :id
           AND (number % CAST(ceil(last / :most) AS INTEGER) = 0 OR number = last OR instr(metrics, '"evaluation"'))
         ORDER BY number`,
      )
      .pluck()
      .all({ id, most })
      .map((text) => JSON.parse(text));
  }
}
