import { InputError, messageOf } from "@redoubt/sim-core";
import Database from "better-sqlite3";

export interface Lock {
  release(): void;
}

/**
 * Locks the file at `path`, or returns undefined if another holds it. The system releases the lock
 * when the process ends, however it ends. The file is empty and stays, since removing it would let
 * two processes lock two files of one name.
 *
 * Keep the result: a lock that is collected as garbage is released. On POSIX, so is one whose file
 * the holder opens and closes by other means, such as by copying its folder.
 */
export function tryLock(path: string): Lock | undefined {
  let db: Database.Database | undefined;
  try {
    db = new Database(path, { timeout: 0 });
    // Only one connection can reserve a database for writing, and asking never hinders another.
    db.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return { release: () => void db?.close() };
  } catch (error) {
    db?.close();
    if ((error as { code?: string }).code === "SQLITE_BUSY") return undefined;
    throw new InputError(`${path}: cannot be used as a lock: ${messageOf(error)}`);
  }
}
