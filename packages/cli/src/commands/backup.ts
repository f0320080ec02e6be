import { existsSync, realpathSync } from "node:fs";
import { checkNew, writeWhole } from "@redoubt/league";
import { InputError, printable } from "@redoubt/sim-core";
import { copyDatabase } from "@redoubt/store";
import { command } from "../command.ts";
import { db, force, json } from "../options.ts";
import { printResult } from "../print/text.ts";

export default command(
  "backup <file>",
  "Copy the database whole, even while it is served",
  (parser) =>
    parser
      .positional("file", { type: "string", demandOption: true, describe: "The copy to write" })
      .options({ ...force, ...db, ...json }),
  async ({ file, ...flags }) => {
    if (!existsSync(flags.db)) throw new InputError(`${flags.db}: is not there; check --db`);
    checkNew([file], flags.force);
    // SQLite would apply the old file's log to the new one.
    if (
      existsSync(`${file}-wal`) ||
      (existsSync(file) && realpathSync(file) === realpathSync(flags.db))
    )
      throw new InputError(`${file}: is a database in use; give another name`);
    writeWhole(file, (draft) => copyDatabase(flags.db, draft));
    printResult(flags, { path: file }, `Wrote ${printable(file)}`);
  },
);
