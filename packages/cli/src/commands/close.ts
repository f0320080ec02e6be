import { closeCompetition, findCompetition, reportClosing, settleRules } from "@redoubt/league";
import { openBackend } from "@redoubt/runner";
import { type Competition, Store } from "@redoubt/store";
import { command, Exit } from "../command.ts";
import { boardsOf, playCompetition } from "../competition.ts";
import { competition, db, json, limitsFrom, playOptions, redis } from "../options.ts";
import { printBoards } from "../print/boards.ts";
import { notify, printJson } from "../print/text.ts";

export default command(
  "close <competition>",
  "End a competition for good, and play each team's finalist on a new seed",
  (parser) =>
    parser
      .positional("competition", { ...competition, demandOption: true })
      .options({ ...redis, ...playOptions, ...db, ...json }),
  async (flags) => {
    using store = new Store(flags.db, "write");
    const found = await findCompetition(store, flags.competition);
    await using backend = await openBackend(flags, notify);
    const { id } = store.exclusively(() => {
      const settled = settleRules(store, found, {
        mayChange: true,
        limits: limitsFrom(flags),
        notify,
      });
      closeCompetition(store, settled.id);
      return settled;
    });
    const isAllPlayed = await playCompetition(store, id, backend);

    const boards = boardsOf(store, id);
    const { state, notes } = reportClosing(store, store.competitions.find(id) as Competition);
    if (flags.json) printJson({ boards, state, notes });
    else printBoards(boards, "table");
    for (const note of notes) notify(note);
    if (!isAllPlayed) return Exit.BadInput;
    const isClean =
      state === "finished" && boards[0].entries.every(({ status }) => status === "ok");
    return isClean ? Exit.Done : Exit.Failed;
  },
);
