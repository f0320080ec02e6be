import {
  compare,
  DEFAULT_COMPARISON_EPISODES,
  findBundle,
  findCompetition,
  findSharedSuite,
  playMissing,
  settleRules,
} from "@redoubt/league";
import { limitsOf, type Run, type Suite } from "@redoubt/runner";
import { Store } from "@redoubt/store";
import { command, Exit, STORED_BUNDLE } from "../command.ts";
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
import { notify, printJson } from "../print/text.ts";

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
    const found =
      flags.competition === undefined
        ? await findSharedSuite(known, pair, choice, DEFAULT_COMPARISON_EPISODES)
        : { competition: await findCompetition(known, flags.competition) };

    using writable = "runs" in found && found.runs.length === 0 ? undefined : new Store(flags.db);
    const store = writable ?? known;
    let shared: { suite: Suite; runs: Run[] };
    if ("competition" in found) {
      const own = settleRules(store, found.competition, { mayChange: false, notify }).suite;
      const suite = { ...own, limits: limitsOf({ ...own.limits, ...choice.limits }) };
      shared = { suite, runs: suite.opponents.map((each) => store.trials.runAgainst(suite, each)) };
    } else shared = found;
    await playMissing(store, pair, shared, options);
    const names = pair.map(({ manifest, hash }) => ({ submission: manifest.name, bundle: hash }));
    const comparison = await compare(store, names, shared.suite);
    if (flags.json) printJson(comparison);
    else console.log(formatComparison(comparison));
    return Exit.Done;
  },
);
