import type { Bundle } from "@redoubt/runner";
import type { Database } from "better-sqlite3";

/** Stores a bundle's bytes, once for any content. Call it inside a transaction. */
export function saveBundle(db: Database, { hash, manifest, files }: Bundle): void {
  const { name, team, technique, arena, wrappers } = manifest;
  const { changes } = db
    .prepare(
      "INSERT OR IGNORE INTO bundles (hash, name, team, technique, arena, wrappers) VALUES (?, ?, ?, ?, ?, ?)",
    )
    .run(hash, name, team, technique, arena, JSON.stringify(wrappers));
  if (changes === 0) return;
  const insert = db.prepare("INSERT INTO bundle_files VALUES (?, ?, ?)");
  for (const [path, bytes] of files) insert.run(hash, path, bytes);
}
