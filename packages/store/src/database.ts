import { InputError, messageOf } from "@redoubt/sim-core";
import Database from "better-sqlite3";
import { MIGRATIONS } from "./migrations.ts";

/** "RDBT", in the file's header: tells our databases from other programs'. */
const APPLICATION_ID = 0x52444254;
const BUSY_MILLISECONDS = 60_000;

const codeOf = (error: unknown) => String((error as { code?: string }).code);

/** Opens or creates a database, and brings its schema up to date. One that is refused is left untouched. */
export function openDatabase(path: string, migrations = MIGRATIONS): Database.Database {
  let db: Database.Database | undefined;
  try {
    db = new Database(path, { timeout: BUSY_MILLISECONDS });
    migrate(db, migrations);
    useWriteAheadLog(db);
    return db;
  } catch (error) {
    db?.close();
    if (error instanceof InputError) throw error;
    const isOtherFile = codeOf(error) === "SQLITE_NOTADB";
    const problem = isOtherFile
      ? "is not a database"
      : `cannot be opened as a database (${messageOf(error)})`;
    throw new InputError(`${path}: ${problem}; give --db another path`);
  }
}

function migrate(db: Database.Database, migrations: readonly string[]): void {
  const readVersion = db.transaction((): number => {
    const version = db.pragma("user_version", { simple: true }) as number;
    const owner = db.pragma("application_id", { simple: true });
    const isEmpty =
      owner === 0 && version === 0 && db.prepare("SELECT 1 FROM sqlite_schema").get() === undefined;
    if (!isEmpty && owner !== APPLICATION_ID) {
      throw new InputError(`${db.name}: is another program's database; give --db another path`);
    }
    if (version > migrations.length) {
      throw new InputError(
        `${db.name}: has schema version ${version}, and this release knows up to ${migrations.length}; upgrade Redoubt`,
      );
    }
    return version;
  });
  if (readVersion() === migrations.length) return;
  // Rebuilding a table would otherwise delete the rows that refer to it.
  db.pragma("foreign_keys = OFF");
  db.transaction(() => {
    // Read again under the lock: another command may have just done the same.
    for (const step of migrations.slice(readVersion())) db.exec(step);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
  db.pragma("foreign_keys = ON");
}

/** Lets one command read while another writes. */
function useWriteAheadLog(db: Database.Database): void {
  try {
    db.pragma("journal_mode = WAL");
  } catch (error) {
    // SQLite does not wait for this lock. The mode stays in the file, so a later command will set it.
    if (!/^SQLITE_(BUSY|READONLY)/.test(codeOf(error))) throw error;
  }
  db.pragma("synchronous = FULL");
}
