import {
  type Board,
  competitionBoard,
  readCompetition,
  runCompetition,
  storedBoards,
} from "@redoubt/league";
import { command, Exit } from "../command.ts";
import {
  db,
  json,
  playOptions,
  text,
  toPlayOptions,
  trialChoice,
  trialOptions,
  withStore,
} from "../options.ts";
import { BOARD_FORMATS } from "../print/boards.ts";
import { printable, printJson } from "../print/text.ts";

const filters = Object.fromEntries(
  Object.entries(trialOptions()).map(([flag, option]) => [
    flag,
    {
      ...option,
      describe: `Show only runs with this ${flag === "episodes" ? "many episodes" : flag}`,
      defaultDescription: undefined,
      conflicts: ["competition", "run", "retry-failed"],
    },
  ]),
) as unknown as ReturnType<typeof trialOptions>;

export const leaderboard = command(
  "leaderboard",
  "Rank the stored runs, or a competition's entries",
  (parser) =>
    parser.options({
      competition: text(
        "A shipped name, or the path of a competition file",
        "with --run: official",
      ),
      run: { type: "boolean", describe: "First play the competition's runs that are not stored" },
      "retry-failed": { type: "boolean", describe: "Like --run, and play failed runs again" },
      format: {
        choices: ["table", "csv", "markdown", "json"],
        default: "table",
        describe: "How to print",
      },
      ...filters,
      ...playOptions,
      ...db,
      ...json,
    } as const),
  async (flags) => {
    const { retryFailed, format } = flags;
    const plays = flags.run || retryFailed;
    const name = flags.competition ?? (plays ? "official" : undefined);
    const competition = name === undefined ? undefined : await readCompetition(name);

    let obstacles: string[] = [];
    const boards: Board[] = await withStore(flags.db, false, async (store) => {
      if (competition === undefined) return storedBoards(store, trialChoice(flags));
      if (plays)
        obstacles = await runCompetition(store, competition, {
          ...toPlayOptions(flags),
          retryFailed,
        });
      return [competitionBoard(store, competition)];
    });
    if (flags.json || format === "json") printJson({ boards });
    else console.log(BOARD_FORMATS[format](boards));

    for (const obstacle of obstacles) console.error(`redoubt: ${printable(obstacle)}`);
    if (obstacles.length > 0) return Exit.BadInput;
    return plays && boards[0].entries.some(({ status }) => status !== "ok")
      ? Exit.Failed
      : Exit.Done;
  },
);
