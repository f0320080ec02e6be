import { findEntry, shortHash, withdrawEntry } from "@redoubt/league";
import { printable } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { command, ENTRY } from "../command.ts";
import { storedCompetition } from "../competition.ts";
import { competition, databaseFiles, db, json } from "../options.ts";
import { printResult } from "../print/text.ts";

export default command(
  "withdraw <bundle>",
  "Take an entry out of a competition",
  (parser) =>
    parser
      .positional("bundle", ENTRY)
      .options({ competition: { ...competition, demandOption: true }, ...db, ...json }),
  async (flags) => {
    using store = new Store(flags.db, "write");
    const stored = await storedCompetition(store, flags.competition);
    const { name, hash } = await findEntry(store, stored, flags.bundle, databaseFiles(flags.db));
    withdrawEntry(store, stored.id, hash);
    const news = `${name} (${shortHash(hash)}) is withdrawn from ${stored.id}.`;
    printResult(flags, { competition: stored.id, submission: name, bundle: hash }, printable(news));
  },
);
