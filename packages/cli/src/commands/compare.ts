import {
  compare,
  competitionSuite,
  DEFAULT_COMPARISON_EPISODES,
  findBundle,
  findSharedSuite,
  playMissing,
} from "@redoubt/league";
import { findMetric } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { command, STORED_BUNDLE } from "../command.ts";
import { storedCompetition } from "../competition.ts";
import {
  databaseFiles,
  db,
  json,
  playOptions,
  runChoice,
  runOptions,
  text,
  toPlayOptions,
} from "../options.ts";
import { formatComparison } from "../print/results.ts";
import { printResult } from "../print/text.ts";

export default command(
  "compare <a> <b>",
  "Show how two bundles differ on the same episodes, and where",
  (parser) =>
    parser
      .positional("a", STORED_BUNDLE)
      .positional("b", STORED_BUNDLE)
      .options({
        competition: {
          ...text("Compare over a competition's opponents"),
          conflicts: Object.keys(runOptions()),
        },
        by: text("Another of the arena's metrics to compare by"),
        ...runOptions(DEFAULT_COMPARISON_EPISODES),
        ...playOptions,
        ...db,
        ...json,
      }),
  async (flags) => {
    const options = toPlayOptions(flags);
    const choice = runChoice(flags);
    // Only read at first, so that bad input makes no database.
    using known = new Store(flags.db, "read");
    const find = (reference: string) => findBundle(known, reference, databaseFiles(flags.db));
    const pair = [await find(flags.a), await find(flags.b)];
    const shared =
      flags.competition === undefined
        ? await findSharedSuite(known, pair, choice, DEFAULT_COMPARISON_EPISODES)
        : competitionSuite(known, await storedCompetition(known, flags.competition), pair, choice);
    findMetric(shared.suite.metrics, flags.by);
    using writable = shared.runs.length === 0 ? undefined : new Store(flags.db);
    const store = writable ?? known;
    await playMissing(store, pair, shared, options);
    const names = pair.map(({ manifest, hash }) => ({ submission: manifest.name, bundle: hash }));
    const comparison = await compare(store, names, shared.suite, flags.by);
    printResult(flags, comparison, formatComparison(comparison));
  },
);
