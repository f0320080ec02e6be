import {
  checkNew,
  DEFAULT_EPISODES,
  type EpisodeChoice,
  findBundle,
  findSharedSuite,
  matchTitle,
  narrateReplay,
  playMissing,
  replayEpisode,
  viewOf,
  writeNew,
} from "@redoubt/league";
import { standalonePage } from "@redoubt/server";
import { InputError, printable } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { command, Exit, STORED_BUNDLE } from "../command.ts";
import {
  databaseFiles,
  db,
  force,
  json,
  number,
  playOptions,
  runChoice,
  runOptions,
  text,
  toPlayOptions,
} from "../options.ts";
import { notify, printJson } from "../print/text.ts";

function parseEpisode(typed: string): EpisodeChoice {
  if (typed === "worst" || typed === "best") return typed;
  if (/^\d+$/.test(typed)) return Number(typed);
  throw new Error(`--episode takes a number, worst or best, not "${typed}"`);
}

export default command(
  "replay <bundle>",
  "Play a stored episode again, and print it or write its viewer",
  (parser) =>
    parser.positional("bundle", STORED_BUNDLE).options({
      episode: {
        ...text("Its number from 0, worst or best"),
        default: "worst",
        coerce: parseEpisode,
      },
      out: text("An HTML file for the viewer"),
      as: text("Print only what this agent saw, or open the viewer on that"),
      tick: number("tick", "Where the viewer opens", 0),
      ...force,
      ...runOptions(),
      ...playOptions,
      ...db,
      ...json,
    }),
  async (flags) => {
    const outputs = flags.out === undefined ? [] : [flags.out];
    if (flags.out === undefined && flags.tick !== undefined)
      throw new InputError("--tick is for the viewer; add --out");
    if (flags.out === undefined && flags.json && flags.as !== undefined)
      throw new InputError("--json has the whole truth; leave it out to print what one agent saw");
    checkNew(outputs, flags.force);
    const options = toPlayOptions(flags);
    // Only read at first, so that bad input makes no database.
    using known = new Store(flags.db, "read");
    const bundle = await findBundle(known, flags.bundle, [...databaseFiles(flags.db), ...outputs]);
    const shared = await findSharedSuite(known, [bundle], runChoice(flags), DEFAULT_EPISODES);
    using writable = shared.runs.length === 0 ? undefined : new Store(flags.db);
    const store = writable ?? known;
    await playMissing(store, [bundle], shared, options);
    const wanted = { bundle: bundle.hash, episode: flags.episode };
    const replay = await replayEpisode(store, shared.suite, wanted, options);

    const { submission, seed, episode, score, discrepancy } = replay;
    const title = printable(
      `${submission} on ${matchTitle(replay)}, seed ${seed}, episode ${episode}: score ${score}`,
    );
    if (flags.out !== undefined) {
      const view = await viewOf(replay, flags.tick, flags.as);
      writeNew(
        new Map([[flags.out, standalonePage("replay-file", { ...replay, view })]]),
        flags.force,
      );
    }
    if (flags.json) printJson(replay);
    else if (flags.out !== undefined) console.log(`${title}\nWrote ${printable(flags.out)}`);
    else console.log([title, ...(await narrateReplay(replay, flags.as)).map(printable)].join("\n"));
    if (discrepancy === null) return Exit.Done;
    notify(discrepancy);
    return Exit.Failed;
  },
);
