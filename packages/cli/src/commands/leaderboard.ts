import { DEFAULT_COMPETITION, findCompetition, settleRules, storedBoards } from "@redoubt/league";
import { openBackend } from "@redoubt/runner";
import { findMetric, InputError } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { command, Exit } from "../command.ts";
import { boardsOf, playCompetition } from "../competition.ts";
import {
  competition,
  db,
  format,
  json,
  limitsFrom,
  playOptions,
  redis,
  runChoice,
  runOptions,
  text,
} from "../options.ts";
import { printBoards } from "../print/boards.ts";
import { notify } from "../print/text.ts";

const filters = Object.fromEntries(
  Object.entries(runOptions()).map(([flag, option]) => [
    flag,
    {
      ...option,
      describe: `Show only runs that were played with this --${flag}`,
      defaultDescription: undefined,
      conflicts: ["competition", "run", "retry-failed"],
    },
  ]),
) as unknown as ReturnType<typeof runOptions>;

export default command(
  "leaderboard",
  "Rank the stored runs, or a competition's entries",
  (parser) =>
    parser.options({
      competition: { ...competition, defaultDescription: `with --run: ${DEFAULT_COMPETITION}` },
      run: { type: "boolean", describe: "First play the competition's runs that are not stored" },
      "retry-failed": { type: "boolean", describe: "Like --run, and play failed runs again" },
      by: text("Another of the arena's metrics to rank by"),
      ...format,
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
    using store = new Store(flags.db, plays ? "write" : "read");
    const reference = flags.competition ?? (plays ? DEFAULT_COMPETITION : undefined);
    if (reference === undefined) {
      printBoards(await storedBoards(store, runChoice(flags), by), format);
      return Exit.Done;
    }
    const found = await findCompetition(store, reference);
    await using backend = plays ? await openBackend(flags, notify) : undefined;
    const rules = { mayChange: backend !== undefined, limits: limitsFrom(flags), notify };
    const { id, suite, closing } = settleRules(store, found, rules);
    findMetric(suite.metrics, by);
    if (retryFailed && closing?.final)
      notify(`The final of ${id} is drawn, so its failures stand.`);
    const isAllPlayed = !backend || (await playCompetition(store, id, backend, retryFailed));
    const boards = boardsOf(store, id, by);
    printBoards(boards, format);
    if (!isAllPlayed) return Exit.BadInput;
    return plays &&
      boards
        .filter(({ stage }) => stage === boards[0].stage)
        .flatMap(({ entries }) => entries)
        .some(({ status }) => status !== "ok")
      ? Exit.Failed
      : Exit.Done;
  },
);
