import {
  checkNew,
  coverGround,
  DEFAULT_EPISODES,
  type EpisodeChoice,
  findBundle,
  findGround,
  matchTitle,
  narrateReplay,
  printable,
  replayEpisode,
  trialsOf,
  writeNew,
} from "@redoubt/league";
import { standalonePage } from "@redoubt/server/standalone-page";
import type { StoredTrial } from "@redoubt/store";
import { command, Exit, STORED_BUNDLE } from "../command.ts";
import {
  databaseFiles,
  db,
  force,
  json,
  playOptions,
  text,
  toPlayOptions,
  trialChoice,
  trialOptions,
  withStore,
} from "../options.ts";
import { notify, printJson } from "../print/text.ts";

function parseEpisode(typed: string): EpisodeChoice {
  if (typed === "worst" || typed === "best") return typed;
  if (/^\d+$/.test(typed)) return Number(typed);
  throw new Error(`--episode takes a number, worst or best, not "${typed}"`);
}

export const replay = command(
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
      as: { ...text("Print only what this agent saw"), conflicts: ["out", "json"] },
      ...force,
      ...trialOptions(),
      ...playOptions,
      ...db,
      ...json,
    }),
  async (flags) => {
    const outputs = flags.out === undefined ? [] : [flags.out];
    checkNew(outputs, flags.force);
    const options = toPlayOptions(flags);
    const { bundle, ground } = await withStore(flags.db, false, async (store) => {
      const bundle = await findBundle(store, flags.bundle, [
        ...databaseFiles(flags.db),
        ...outputs,
      ]);
      const choice = trialChoice(flags);
      return {
        bundle,
        ground: await findGround(store, [bundle], choice, options, DEFAULT_EPISODES),
      };
    });
    const replay = await withStore(flags.db, true, async (store) => {
      const [trial] = trialsOf(store, await coverGround(store, [bundle], ground, options));
      return replayEpisode(store, trial as StoredTrial, bundle.hash, flags.episode, options);
    });

    const { submission, seed, episode, score, discrepancy } = replay;
    const title = printable(
      `${submission} on ${matchTitle(replay)}, seed ${seed}, episode ${episode}: score ${score}`,
    );
    if (flags.out !== undefined)
      writeNew(new Map([[flags.out, standalonePage("replay-file", replay)]]), flags.force);
    if (flags.json) printJson(replay);
    else if (flags.out !== undefined) console.log(`${title}\nWrote ${printable(flags.out)}`);
    else console.log([title, ...(await narrateReplay(replay, flags.as)).map(printable)].join("\n"));
    if (discrepancy === null) return Exit.Done;
    notify(discrepancy);
    return Exit.Failed;
  },
);
