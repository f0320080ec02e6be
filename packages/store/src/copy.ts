import { accessSync, chmodSync, constants, copyFileSync, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import Database from "better-sqlite3";

/** SQLite keeps files of its own beside a database, so the folder counts too. */
export function isWritable(path: string): boolean {
  try {
    for (const each of [path, dirname(path)]) accessSync(each, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Writes the database as it is at one instant to a new file, whoever is writing to it. It migrates nothing. */
export function copyDatabase(path: string, copy: string): void {
  // With no log beside it, nobody has it open; and SQLite could not read it without making one.
  if (!existsSync(`${path}-wal`) && !isWritable(path)) copyFileSync(path, copy);
  else {
    const db = new Database(path, { fileMustExist: true });
    try {
      db.prepare("VACUUM INTO ?").run(copy);
    } finally {
      db.close();
    }
  }
  chmodSync(copy, statSync(path).mode | 0o600);
}
