import {
  type Competition,
  type CompetitionOptions,
  competitionBoard,
  readCompetition,
  runCompetition,
  stagesOf,
  storedBoards,
} from "@redoubt/league";
import { findMetric, InputError } from "@redoubt/sim-core";
import type { Store } from "@redoubt/store";
import { command, Exit } from "../command.ts";
import {
  db,
  json,
  playOptions,
  redis,
  text,
  trialChoice,
  trialOptions,
  withFarm,
  withStore,
} from "../options.ts";
import { type BoardFormat, printBoards } from "../print/boards.ts";
import { notify } from "../print/text.ts";

const filters = Object.fromEntries(
  Object.entries(trialOptions()).map(([flag, option]) => [
    flag,
    {
      ...option,
      describe: `Show only runs that were played with this --${flag}`,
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
      by: text("Another metric to rank by: stepsToGoal in an attack graph, paths in coverage"),
      format: {
        choices: ["table", "csv", "markdown", "json"],
        default: "table",
        describe: "How to print",
      },
      ...filters,
      ...redis,
      ...playOptions,
      ...db,
      ...json,
    } as const),
  async (flags) => {
    const { retryFailed, by } = flags;
    const format = flags.json ? "json" : flags.format;
    const plays = flags.run || retryFailed;
    if (flags.redis !== undefined && !plays)
      throw new InputError("--redis is for playing; add --run");
    const name = flags.competition ?? (plays ? "official" : undefined);
    const competition = name === undefined ? undefined : await readCompetition(name);
    return withStore(flags.db, false, (store) => {
      if (competition === undefined) {
        printBoards(storedBoards(store, trialChoice(flags), by), format);
        return Exit.Done;
      }
      if (!plays) return showCompetition(store, competition, { format, by });
      return withFarm(flags, (options) =>
        showCompetition(store, competition, { format, by }, { ...options, retryFailed }),
      );
    });
  },
);

/** Prints its boards, the final first. With `play`, it first plays what is missing. */
export async function showCompetition(
  store: Store,
  competition: Competition,
  { format, by }: { format: BoardFormat; by?: string },
  play?: CompetitionOptions,
): Promise<Exit> {
  findMetric(competition.opponents[0].trial.match.metrics, by);
  const obstacles = play ? await runCompetition(store, competition, play) : [];
  const boards = stagesOf(store, competition).map((stage) => competitionBoard(store, stage, by));
  printBoards(boards, format);
  for (const obstacle of obstacles) notify(`redoubt: ${obstacle}`);
  if (obstacles.length > 0) return Exit.BadInput;
  return play && boards[0].entries.some(({ status }) => status !== "ok") ? Exit.Failed : Exit.Done;
}
