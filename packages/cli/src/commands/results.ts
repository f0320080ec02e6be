import { checkNew, teamResults, writeNew } from "@redoubt/league";
import { printable } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { command } from "../command.ts";
import { storedCompetition } from "../competition.ts";
import { competition, db, force, format, json, text } from "../options.ts";
import { formatTeamResults } from "../print/team-results.ts";

export default command(
  "results <competition>",
  "Give a competition's results, with a row for each team",
  (parser) =>
    parser.positional("competition", { ...competition, demandOption: true }).options({
      format: {
        ...format.format,
        default: undefined,
        defaultDescription: "table; with --out, csv",
      },
      out: text("A file to write"),
      ...force,
      ...db,
      ...json,
    }),
  async (flags) => {
    const { out } = flags;
    checkNew(out === undefined ? [] : [out], flags.force);
    using store = new Store(flags.db, "read");
    const stored = await storedCompetition(store, flags.competition);
    const chosen = flags.json ? "json" : (flags.format ?? (out === undefined ? "table" : "csv"));
    const results = formatTeamResults(stored, teamResults(store, stored), chosen);
    if (out !== undefined) writeNew(new Map([[out, `${results}\n`]]), flags.force);
    console.log(out === undefined || flags.json ? results : `Wrote ${printable(out)}`);
  },
);
