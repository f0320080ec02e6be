import { closeCompetition, readCompetition } from "@redoubt/league";
import { checkRun } from "@redoubt/runner";
import { command } from "../command.ts";
import { db, json, playOptions, redis, withFarm, withStore } from "../options.ts";
import { showCompetition } from "./leaderboard.ts";

export const close = command(
  "close <competition>",
  "End a competition for good, and play each team's last entry on a new seed",
  (parser) =>
    parser
      .positional("competition", {
        type: "string",
        demandOption: true,
        describe: "A shipped name, or the path of a competition file",
      })
      .options({ ...redis, ...playOptions, ...db, ...json }),
  async (flags) => {
    const competition = await readCompetition(flags.competition);
    return withStore(flags.db, false, (store) =>
      withFarm(flags, (options) => {
        checkRun(competition.opponents[0].trial, options);
        closeCompetition(store, competition);
        return showCompetition(
          store,
          competition,
          { format: flags.json ? "json" : "table" },
          options,
        );
      }),
    );
  },
);
