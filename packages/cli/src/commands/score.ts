import { once } from "node:events";
import {
  checkOnce,
  type PinnedGame,
  parseEndpoint,
  pinGame,
  readGame,
  startDemo,
} from "@redoubt/live-scorer";
import { startScoreboard } from "@redoubt/server";
import { InputError, inField } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { command, Exit, stopSignal } from "../command.ts";
import { db, json, text } from "../options.ts";
import { describeSetUp } from "../print/set-up.ts";
import { notify, printJson } from "../print/text.ts";

const LINGER_MILLISECONDS = 200;

export default command(
  "score [game]",
  "Score a king-of-the-hill exercise on real machines, and serve its scoreboard",
  (parser) =>
    parser.positional("game", { type: "string", describe: "The path of a game file" }).options({
      once: { type: "boolean", describe: "Check every target now, and store nothing" },
      demo: { type: "boolean", describe: "Play a game of small services on this machine" },
      listen: text("The scoreboard's address and port", "the game file's"),
      ...db,
      ...json,
    }),
  async (flags) => {
    if ((flags.game === undefined) !== Boolean(flags.demo))
      throw new InputError("give either a game file or --demo; see --help");
    if (flags.demo && flags.db !== db.db.default)
      throw new InputError("the demo keeps no rounds; leave out --db");
    const { listen } = flags;
    const endpoint =
      listen === undefined ? undefined : inField("--listen", "", () => parseEndpoint(listen));
    // A game outlasts its terminal.
    if (!flags.once) process.on("SIGHUP", () => {});
    const demo = flags.demo ? await startDemo() : undefined;
    try {
      const game = await pinGame(await readGame(demo?.path ?? (flags.game as string)));
      if (flags.once) return await checkSetUp(game, demo?.db ?? flags.db, flags.json);
      return await play(
        { ...game, listen: endpoint ?? game.listen },
        demo?.db ?? flags.db,
        flags.json,
      );
    } finally {
      demo?.close();
      // A plug-in may have left a timer or a socket of its own.
      setTimeout(() => process.stdout.write("", () => process.exit()), LINGER_MILLISECONDS).unref();
    }
  },
);

async function checkSetUp(game: PinnedGame, db: string, isJson = false): Promise<Exit> {
  using store = new Store(db, "read");
  const report = await checkOnce(game, store.liveGame(game.name).actions());
  if (isJson) printJson(report);
  else console.log(describeSetUp(report));
  const isAllUp = report.targets.every(({ services }) => services.every(({ up }) => up));
  return isAllUp ? Exit.Done : Exit.Failed;
}

async function play(game: PinnedGame, db: string, isJson = false): Promise<Exit> {
  const { url, daemon, close } = await startScoreboard(game, { db, notify });
  try {
    const stop = stopSignal();
    if (isJson) printJson({ url });
    else console.log(`The scoreboard is at ${url}`);
    const { state, start } = daemon.reports.overview();
    if (state === "pending") notify(`The game starts at ${start}`);
    if (state === "paused") notify('The game is paused until you run "redoubt game resume"');
    while (!stop.aborted) {
      await daemon.run(stop);
      if (stop.aborted) break;
      notify("There are no more rounds. The scoreboard stays up until you press Ctrl-C.");
      // A reload can bring a later end.
      await once(daemon, "reload", { signal: stop }).catch(() => {});
    }
    return Exit.Done;
  } finally {
    await close();
  }
}
