import {
  compare as compareBundles,
  coverGround,
  DEFAULT_COMPARISON_EPISODES,
  findBundle,
  findGround,
  readCompetition,
} from "@redoubt/league";
import { command, Exit, STORED_BUNDLE } from "../command.ts";
import {
  databaseFiles,
  db,
  json,
  playOptions,
  text,
  toPlayOptions,
  trialChoice,
  trialOptions,
  withStore,
} from "../options.ts";
import { formatComparison } from "../print/results.ts";
import { printJson } from "../print/text.ts";

export const compare = command(
  "compare <a> <b>",
  "Show how two bundles differ on the same episodes, and where",
  (parser) =>
    parser
      .positional("a", STORED_BUNDLE)
      .positional("b", STORED_BUNDLE)
      .options({
        competition: {
          ...text("Compare over a competition's opponents"),
          conflicts: Object.keys(trialOptions()),
        },
        ...trialOptions(DEFAULT_COMPARISON_EPISODES),
        ...playOptions,
        ...db,
        ...json,
      }),
  async (flags) => {
    const competition =
      flags.competition === undefined ? undefined : await readCompetition(flags.competition);
    const options = toPlayOptions(flags);
    const { pair, ground } = await withStore(flags.db, false, async (store) => {
      const find = (reference: string) => findBundle(store, reference, databaseFiles(flags.db));
      const pair = [await find(flags.a), await find(flags.b)];
      return {
        pair,
        ground: competition ?? (await findGround(store, pair, trialChoice(flags), options)),
      };
    });
    const comparison = await withStore(flags.db, true, async (store) =>
      compareBundles(
        store,
        pair.map(({ manifest, hash }) => ({ submission: manifest.name, bundle: hash })),
        await coverGround(store, pair, ground, options),
      ),
    );
    if (flags.json) printJson(comparison);
    else console.log(formatComparison(comparison));
    return Exit.Done;
  },
);
