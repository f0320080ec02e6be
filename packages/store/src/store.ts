import { existsSync, mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError, messageOf } from "@redoubt/sim-core";
import type { Database } from "better-sqlite3";
import { Bundles } from "./bundles.ts";
import { Competitions } from "./competitions.ts";
import { copyDatabase, isWritable } from "./copy.ts";
import { openDatabase } from "./database.ts";
import { Entries } from "./entries.ts";
import { LiveGame } from "./live-game.ts";
import { Runs } from "./runs.ts";
import { Teams } from "./teams.ts";
import { Trainings } from "./trainings.ts";
import { Trials } from "./trials.ts";

/**
 * Only "create" makes a missing file; for the others, it reads as an empty store. For "read", a file
 * that cannot be written will do too: it is copied, and whatever is then written is dropped.
 */
export type StoreAccess = "read" | "write" | "create";

/** Each text changes whenever that part of the store does. */
export interface Revision {
  standings: string;
  trainings: string;
}

const SELECT_REVISION = `
  SELECT concat(standings) AS standings,
         (SELECT concat_ws('-', count(*), max(updated_at), total(status = 'running')) FROM trainings) AS trainings
  FROM revision`;

export class Store {
  readonly bundles: Bundles;
  readonly trials: Trials;
  readonly runs: Runs;
  readonly competitions: Competitions;
  readonly entries: Entries;
  readonly teams: Teams;
  readonly trainings: Trainings;
  private readonly db: Database;
  private readonly resources: DisposableStack;
  private latest?: { writes: string; revision: Revision };

  constructor(path: string, access: StoreAccess = "create") {
    using resources = new DisposableStack();
    const db = resources.adopt(openDatabase(fileFor(path, access, resources)), (db) => db.close());
    this.db = db;
    this.bundles = new Bundles(db);
    this.trials = new Trials(db);
    this.runs = new Runs(db, this.trials);
    this.competitions = new Competitions(db);
    this.entries = new Entries(db, this.bundles);
    this.teams = new Teams(db);
    this.trainings = new Trainings(db);
    this.resources = resources.move();
  }

  [Symbol.dispose](): void {
    this.resources.dispose();
  }

  /** Runs `read` on one consistent state, whatever other commands write meanwhile. */
  snapshot<Result>(read: () => Result): Result {
    return this.db.transaction(read)();
  }

  /** Runs `change` whole or not at all, while no other command can write. */
  exclusively<Result>(change: () => Result): Result {
    return this.db.transaction(change).immediate();
  }

  /** Quick enough to ask at every request: tables are read only after someone has written. */
  revision(): Revision {
    const writes = this.db
      .prepare("SELECT data_version || ' ' || total_changes() FROM pragma_data_version")
      .pluck()
      .get() as string;
    if (this.latest?.writes !== writes)
      this.latest = { writes, revision: this.db.prepare(SELECT_REVISION).get() as Revision };
    return this.latest.revision;
  }

  liveGame(name: string): LiveGame {
    return new LiveGame(this.db, name);
  }
}

function fileFor(path: string, access: StoreAccess, resources: DisposableStack): string {
  // SQLite takes an empty name for a database that vanishes on closing.
  if (path.trim() === "") throw new InputError("--db needs the path of a database");
  if (!existsSync(path)) return access === "create" ? path : ":memory:";
  if (isWritable(path)) return path;
  if (access !== "read")
    throw new InputError(
      `${path}: it or its folder is read-only; give --db a copy that can be written`,
    );
  const copy = join(
    resources.use(mkdtempDisposableSync(join(tmpdir(), "redoubt-"))).path,
    "copy.db",
  );
  try {
    copyDatabase(path, copy);
  } catch (error) {
    throw new InputError(`${path}: cannot be read as a database (${messageOf(error)})`);
  }
  return copy;
}
