import { admit } from "@redoubt/league";
import type { Bundle } from "@redoubt/runner";
import { BUNDLE, command, Exit } from "../command.ts";
import { databaseFiles, db, json, withStore } from "../options.ts";
import { printable, printJson, shortHash } from "../print/text.ts";

export const submit = command(
  "submit <bundles..>",
  "Enter bundles in the database's competitions",
  (parser) => parser.positional("bundles", { ...BUNDLE, array: true }).options({ ...db, ...json }),
  async (flags) => {
    const bundles: Bundle[] = [];
    for (const reference of flags.bundles)
      bundles.push(await admit(reference, databaseFiles(flags.db)));
    const entries = await withStore(flags.db, true, (store) =>
      bundles.map((bundle) => {
        const { name: submission, team } = bundle.manifest;
        return { submission, team, bundle: bundle.hash, isNew: store.submit(bundle) };
      }),
    );
    if (flags.json) printJson({ entries });
    else {
      for (const { submission, bundle, isNew } of entries) {
        console.log(
          `${printable(submission)} (${shortHash(bundle)}) ${isNew ? "is entered" : "was entered already"}.`,
        );
      }
      console.log('"redoubt leaderboard --run" plays and ranks the entries.');
    }
    return Exit.Done;
  },
);
