import { chooseFinalist, findEntry, shortHash } from "@redoubt/league";
import { chooseOnServer } from "@redoubt/server";
import { InputError, printable } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { command, ENTRY } from "../command.ts";
import { storedCompetition } from "../competition.ts";
import { account, accountFrom, competition, databaseFiles, db, json } from "../options.ts";
import { printResult } from "../print/text.ts";

async function chooseHere(path: string, reference: string, bundle: string) {
  using store = new Store(path, "write");
  const stored = await storedCompetition(store, reference);
  const entry = await findEntry(store, stored, bundle, databaseFiles(path));
  chooseFinalist(store, stored.id, entry.hash);
  return entry;
}

export default command(
  "finalist <bundle>",
  "Choose the entry that plays for its team in the final",
  (parser) =>
    parser.positional("bundle", ENTRY).options({
      competition: { ...competition, conflicts: "server" },
      ...account,
      ...db,
      ...json,
    }),
  async (flags) => {
    const { server, competition, bundle } = flags;
    if (server === undefined && competition === undefined)
      throw new InputError("give --server as a team, or --competition as the organiser");
    const { name, hash } = await (server === undefined
      ? chooseHere(flags.db, competition as string, bundle)
      : chooseOnServer(accountFrom(server, flags.token), bundle));
    const news = `${name} (${shortHash(hash)}) is its team's finalist.`;
    printResult(flags, { submission: name, bundle: hash }, printable(news));
  },
);
