import {
  type Admitted,
  admit,
  enterBundle,
  findBundle,
  findCompetition,
  settleRules,
  shortHash,
} from "@redoubt/league";
import { upload } from "@redoubt/server";
import { printable } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { command, STORED_BUNDLE } from "../command.ts";
import { account, accountFrom, competition, databaseFiles, db, json } from "../options.ts";
import { notify, printJson } from "../print/text.ts";

interface Receipt {
  submission: string;
  team: string;
  bundle: string;
  isNew: boolean;
  url?: string;
}

function formatReceipt({ submission, team, bundle, isNew, url }: Receipt): string {
  const entered = `${submission} (${shortHash(bundle)}) ${isNew ? "is entered" : "was entered already"}`;
  return printable(url === undefined ? `${entered}.` : `${entered} for ${team}: ${url}`);
}

export default command(
  "submit <bundles..>",
  "Enter bundles in the competitions of the database, or of a server",
  (parser) =>
    parser.positional("bundles", { ...STORED_BUNDLE, array: true }).options({
      competition: {
        ...competition,
        defaultDescription: "every one that is not closed",
        conflicts: "server",
      },
      ...account,
      ...db,
      ...json,
    }),
  async (flags) => {
    // Only read at first, so that bad input makes no database.
    using known = new Store(flags.db, "read");
    const bundles: Admitted[] = [];
    for (const reference of flags.bundles)
      bundles.push(await admit(await findBundle(known, reference, databaseFiles(flags.db))));

    const entries: Receipt[] = [];
    const report = (entry: Receipt) => {
      entries.push(entry);
      if (!flags.json) console.log(formatReceipt(entry));
    };
    if (flags.server === undefined) {
      const found =
        flags.competition === undefined
          ? undefined
          : await findCompetition(known, flags.competition);
      using store = new Store(flags.db);
      const areNew = store.exclusively(() => {
        const id = found && settleRules(store, found, { mayChange: false, notify }).id;
        return bundles.map((admitted) => enterBundle(store, admitted, id));
      });
      for (const [index, { bundle }] of bundles.entries()) {
        const { name: submission, team } = bundle.manifest;
        report({ submission, team, bundle: bundle.hash, isNew: areNew[index] });
      }
      const flag =
        flags.competition === undefined ? "" : ` --competition ${printable(flags.competition)}`;
      if (!flags.json)
        console.log(`"redoubt leaderboard --run${flag}" plays and ranks the entries.`);
    } else
      for (const { bundle } of bundles)
        report(await upload(accountFrom(flags.server, flags.token), bundle));
    if (flags.json) printJson({ entries });
  },
);
