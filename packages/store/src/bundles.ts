import { opposingBundle } from "@redoubt/arenas";
import { type Bundle, bundleOf, type Contestants, type Run } from "@redoubt/runner";
import type { Database } from "better-sqlite3";

export interface StoredBundle {
  hash: string;
  name: string;
  team: string;
  technique: string;
  arena: string;
  side: string;
  wrappers: string[];
  /** Why its runs could not be played, through no fault of its own. */
  obstacle: string | null;
}

/** Each bundle's bytes, once for any content. */
export class Bundles {
  constructor(private readonly db: Database) {}

  /** Call it inside a transaction. */
  save({ hash, manifest, files }: Bundle, side: string): void {
    const { name, team, technique, arena, wrappers } = manifest;
    const { changes } = this.db
      .prepare(
        "INSERT OR IGNORE INTO bundles (hash, name, team, technique, arena, side, wrappers) VALUES (?, ?, ?, ?, ?, ?, ?)",
      )
      .run(hash, name, team, technique, arena, side, JSON.stringify(wrappers));
    if (changes === 0) return;
    const insert = this.db.prepare("INSERT INTO bundle_files VALUES (?, ?, ?)");
    for (const [path, bytes] of files) insert.run(hash, path, bytes);
  }

  /** Enters it in every competition that is not closed, now and later. False if it was already. */
  submit(hash: string): boolean {
    const update = "UPDATE bundles SET submitted_at = ? WHERE hash = ? AND submitted_at IS NULL";
    return this.db.prepare(update).run(new Date().toISOString(), hash).changes === 1;
  }

  setObstacle(hash: string, message: string): void {
    this.db.prepare("REPLACE INTO obstacles VALUES (?, ?)").run(hash, message);
  }

  /** Oldest first. */
  list(): StoredBundle[] {
    return this.db
      .prepare<[], Omit<StoredBundle, "wrappers"> & { wrappers: string }>(
        `SELECT hash, name, team, technique, arena, side, wrappers, message AS obstacle
         FROM bundles LEFT JOIN obstacles ON bundle = hash ORDER BY bundles.rowid`,
      )
      .all()
      .map((row) => ({ ...row, wrappers: JSON.parse(row.wrappers) }));
  }

  /** When each was first uploaded, entered or played. */
  dates(): Map<string, string> {
    const select = this.db.prepare<[], [string, string]>(
      `SELECT bundle, min(time) FROM (
         SELECT hash AS bundle, submitted_at AS time FROM bundles UNION ALL SELECT bundle, uploaded_at FROM uploads
         UNION ALL SELECT bundle, entered_at FROM entries UNION ALL SELECT bundle, finished_at FROM runs)
       WHERE time IS NOT NULL GROUP BY bundle`,
    );
    return new Map(select.raw().all());
  }

  has(hash: string): boolean {
    return this.db.prepare("SELECT 1 FROM bundles WHERE hash = ?").get(hash) !== undefined;
  }

  /** That bundle, and the one that the run's lineup names. */
  contestants(hash: string, run: Run): Contestants {
    return { bundle: this.load(hash), opponent: this.opponentIn(run) };
  }

  opponentIn({ match }: Run): Bundle | undefined {
    const opponent = opposingBundle(match);
    return opponent && this.load(opponent.bundle);
  }

  load(hash: string): Bundle {
    const select = this.db.prepare<[string], [string, Buffer]>(
      "SELECT path, bytes FROM bundle_files WHERE bundle = ?",
    );
    return bundleOf(new Map(select.raw().all(hash)), "the stored bundle");
  }
}
