import type { Database } from "better-sqlite3";

export interface Closing {
  /** Bundle hashes, the one entered last at the end. */
  entries: string[];
  /** Drawn once every entry has had its practice runs. */
  final?: { seed: string; finalists: string[] };
}

/** Which competitions are closed, by name. Neither step can be undone or done twice. */
export class Closings {
  constructor(private readonly db: Database) {}

  /** Fixes its entries: those of the arena that are submitted by now. */
  close(competition: string, arena: string): void {
    this.db
      .prepare(
        `INSERT OR IGNORE INTO closings (competition, closed_at, entries)
         SELECT ?, ?, json_group_array(hash ORDER BY
           coalesce((SELECT max(uploaded_at) FROM uploads WHERE bundle = hash), submitted_at), rowid)
         FROM bundles WHERE submitted_at IS NOT NULL AND arena = ?`,
      )
      .run(competition, new Date().toISOString(), arena);
  }

  setFinal(competition: string, { seed, finalists }: Required<Closing>["final"]): void {
    this.db
      .prepare("UPDATE closings SET seed = ?, finalists = ? WHERE competition = ? AND seed IS NULL")
      .run(seed, JSON.stringify(finalists), competition);
  }

  find(competition: string): Closing | undefined {
    const row = this.db
      .prepare<[string], { entries: string; finalists: string; seed: string | null }>(
        "SELECT entries, finalists, seed FROM closings WHERE competition = ?",
      )
      .get(competition);
    if (row === undefined) return undefined;
    const { entries, finalists, seed } = row;
    return {
      entries: JSON.parse(entries),
      final: seed === null ? undefined : { seed, finalists: JSON.parse(finalists) },
    };
  }
}
