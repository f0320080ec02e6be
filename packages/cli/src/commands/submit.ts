import { admit, printable, shortHash } from "@redoubt/league";
import type { Bundle } from "@redoubt/runner";
import { upload } from "@redoubt/server/client";
import { BUNDLE, command, Exit } from "../command.ts";
import { databaseFiles, db, json, text, withStore } from "../options.ts";
import { printJson } from "../print/text.ts";

interface Entry {
  submission: string;
  team: string;
  bundle: string;
  isNew: boolean;
  url?: string;
}

function formatEntry({ submission, team, bundle, isNew, url }: Entry): string {
  const entered = `${submission} (${shortHash(bundle)}) ${isNew ? "is entered" : "was entered already"}`;
  return printable(url === undefined ? `${entered}.` : `${entered} for ${team}: ${url}`);
}

export const submit = command(
  "submit <bundles..>",
  "Enter bundles in the competitions of the database, or of a server",
  (parser) =>
    parser.positional("bundles", { ...BUNDLE, array: true }).options({
      server: text("The URL of a competition server to upload to"),
      token: { ...text("Your team's token", "REDOUBT_TOKEN"), implies: "server" },
      ...db,
      ...json,
    }),
  async (flags) => {
    const { server, token = process.env.REDOUBT_TOKEN ?? "" } = flags;
    const bundles: Bundle[] = [];
    for (const reference of flags.bundles)
      bundles.push(await admit(reference, databaseFiles(flags.db)));

    const entries: Entry[] = [];
    const report = (entry: Entry) => {
      entries.push(entry);
      if (!flags.json) console.log(formatEntry(entry));
    };
    if (server === undefined) {
      await withStore(flags.db, true, (store) => {
        for (const bundle of bundles) {
          const { name: submission, team } = bundle.manifest;
          report({ submission, team, bundle: bundle.hash, isNew: store.submit(bundle) });
        }
      });
      if (!flags.json) console.log('"redoubt leaderboard --run" plays and ranks the entries.');
    } else for (const bundle of bundles) report(await upload(server, token, bundle));
    if (flags.json) printJson({ entries });
    return Exit.Done;
  },
);
