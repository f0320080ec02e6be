import {
  DEFAULT_TOURNAMENT_EPISODES,
  playTournament,
  readTournament,
  tournamentBoards,
} from "@redoubt/league";
import { openBackend } from "@redoubt/runner";
import { counted } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { BUNDLE, command, Exit } from "../command.ts";
import {
  db,
  format,
  json,
  list,
  playOptions,
  redis,
  runChoice,
  runOptions,
  text,
} from "../options.ts";
import { printBoards } from "../print/boards.ts";
import { progressBar } from "../print/progress.ts";
import { notify } from "../print/text.ts";

const { blue, corpus, ...options } = runOptions(DEFAULT_TOURNAMENT_EPISODES);

export default command(
  "tournament <bundles..>",
  "Play every bundle of one side against every bundle of the other",
  (parser) =>
    parser
      .positional("bundles", {
        ...BUNDLE,
        array: true,
        describe: `${BUNDLE.describe}; or a built-in opponent`,
      })
      .options({
        ...options,
        scenario: { ...options.scenario, defaultDescription: "the second side's, such as duel" },
        red: {
          ...text("More opponents, with commas between: built-in names first"),
          alias: "defender",
        },
        "retry-failed": { type: "boolean", describe: "Play stored failures again" },
        ...format,
        ...redis,
        ...playOptions,
        ...db,
        ...json,
      } as const),
  async (flags) => {
    const tournament = await readTournament(flags.bundles, list(flags.red ?? ""), runChoice(flags));
    await using backend = await openBackend(flags, notify);
    using store = new Store(flags.db);
    const played = await playTournament(store, tournament, backend, {
      progress: progressBar(),
      retryFailed: flags.retryFailed,
    });
    const pairs = tournament.rows.length * tournament.columns.length;
    if (played < pairs)
      notify(`Played ${played} of ${counted(pairs, "pair")}; the rest were stored.`);
    const boards = await tournamentBoards(store, tournament);
    printBoards(boards, flags.json ? "json" : flags.format);
    const isAllRanked = boards.every(({ entries }) =>
      entries.every(({ status }) => status === "ok"),
    );
    return isAllRanked ? Exit.Done : Exit.Failed;
  },
);
