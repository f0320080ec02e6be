import type { Database } from "better-sqlite3";

export type TrainingStatus = "running" | "done" | "interrupted" | "diverged" | "failed";

export interface Training {
  id: string;
  name: string;
  backend: string;
  recipe: object;
}

export interface StoredTraining extends Training {
  status: TrainingStatus;
  startedAt: string;
  updatedAt: string;
  updates: number;
}

export type MetricRow = { update: number } & Partial<Record<string, number>>;

/** Training runs, and a row of metrics for each of their updates. */
export class Trainings {
  constructor(private readonly db: Database) {}

  /** Starts a run, or resumes one from that update and forgets any later ones. */
  open({ id, name, backend, recipe }: Training, updates: number) {
    const { db } = this;
    const now = () => new Date().toISOString();
    db.transaction(() => {
      db.prepare(
        `INSERT INTO trainings VALUES (:id, :name, :backend, :recipe, 'running', :now, :now)
         ON CONFLICT DO UPDATE SET name = :name, backend = :backend, recipe = :recipe, status = 'running', updated_at = :now`,
      ).run({ id, name, backend, recipe: JSON.stringify(recipe), now: now() });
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

  /** Newest first. */
  list(): StoredTraining[] {
    return this.db
      .prepare<[], Omit<StoredTraining, "recipe"> & { recipe: string }>(
        `SELECT id, name, backend, recipe, status, started_at AS startedAt, updated_at AS updatedAt,
                coalesce((SELECT max(number) FROM training_metrics WHERE training = id), 0) AS updates
         FROM trainings ORDER BY rowid DESC`,
      )
      .all()
      .map((row) => ({ ...row, recipe: JSON.parse(row.recipe) }));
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
