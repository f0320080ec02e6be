import type { Database } from "better-sqlite3";
import type { Bundles, StoredBundle } from "./bundles.ts";
import type { Competition } from "./competitions.ts";

export interface Entry extends StoredBundle {
  /** The team whose token sent it, or null if the organiser entered it. */
  uploader: string | null;
  /** Whether it was picked as its team's finalist. */
  isChosen: boolean;
}

/** Which bundles are in which competition. */
export class Entries {
  constructor(
    private readonly db: Database,
    private readonly bundles: Bundles,
  ) {}

  /** Of every side that it takes. The one entered last is at the end. Closing fixes the list, but for withdrawals. */
  of({ id, suite: { arena, side }, twoSided, closing }: Competition): Entry[] {
    const rows = this.db
      .prepare<object, { hash: string; uploader: string | null; isChosen: number | null }>(
        `SELECT hash, is_chosen AS isChosen, (SELECT team FROM uploads WHERE uploads.bundle = hash) AS uploader
         FROM bundles LEFT JOIN entries ON competition = :id AND bundle = hash
         WHERE arena = :arena AND side = coalesce(:side, side) AND is_withdrawn IS NOT 1
           AND (:isClosed OR coalesce(entered_at, submitted_at) IS NOT NULL)
         ORDER BY coalesce(entered_at, submitted_at), bundles.rowid`,
      )
      .all({ id, arena, side: twoSided ? null : side, isClosed: Number(closing !== undefined) });
    const bundles = new Map(this.bundles.list().map((bundle) => [bundle.hash, bundle]));
    const entries = new Map(
      rows.map(({ hash, uploader, isChosen }) => [
        hash,
        { ...(bundles.get(hash) as StoredBundle), uploader, isChosen: isChosen === 1 },
      ]),
    );
    return (closing?.entries ?? [...entries.keys()]).flatMap((hash) => entries.get(hash) ?? []);
  }

  /** Enters it, or makes it the latest if it is there already. */
  add(competition: string, bundle: string, at = new Date().toISOString()): void {
    this.db
      .prepare(
        `INSERT INTO entries (competition, bundle, entered_at) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET entered_at = excluded.entered_at, is_withdrawn = 0`,
      )
      .run(competition, bundle, at);
  }

  mark(competition: string, bundle: string, as: "chosen" | "withdrawn", isSo = true): void {
    this.db
      .prepare(
        `INSERT INTO entries (competition, bundle, is_${as}) VALUES (?, ?, ?)
         ON CONFLICT DO UPDATE SET is_${as} = excluded.is_${as}`,
      )
      .run(competition, bundle, Number(isSo));
  }

  isWithdrawn(competition: string, bundle: string): boolean {
    const select = "SELECT is_withdrawn FROM entries WHERE competition = ? AND bundle = ?";
    return this.db.prepare(select).pluck().get(competition, bundle) === 1;
  }
}
