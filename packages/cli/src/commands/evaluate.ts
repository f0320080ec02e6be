import {
  challengeOutputs,
  challengePaths,
  checkNew,
  DEFAULT_EPISODES,
  playAndStore,
  type Result,
  readCandidates,
  resultOf,
  writeNew,
} from "@redoubt/league";
import { InputError } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { BUNDLE, command, Exit } from "../command.ts";
import {
  databaseFiles,
  db,
  force,
  json,
  playOptions,
  runChoice,
  runOptions,
  text,
  toPlayOptions,
} from "../options.ts";
import { formatResults } from "../print/results.ts";
import { printJson, printLog } from "../print/text.ts";

export default command(
  "evaluate <bundles..>",
  "Score bundles and store the results",
  (parser) =>
    parser.positional("bundles", { ...BUNDLE, array: true }).options({
      ...runOptions(DEFAULT_EPISODES),
      ...playOptions,
      ...db,
      out: text("A folder for the challenge's summary.json, summary.txt and scores.txt"),
      ...force,
      ...json,
    }),
  async (flags) => {
    const { bundles, out } = flags;
    if (out !== undefined && bundles.length > 1)
      throw new InputError("--out holds one bundle's results; give one bundle");
    const outputs = out === undefined ? [] : challengePaths(out);
    checkNew(outputs, flags.force);
    const options = toPlayOptions(flags);
    const candidates = await readCandidates(bundles, runChoice(flags), {
      ...options,
      leaveOut: [...databaseFiles(flags.db), ...outputs],
    });

    const results: Result[] = [];
    using store = candidates.some((each) => "bundle" in each) ? new Store(flags.db) : undefined;
    for (const candidate of candidates) {
      if ("refusal" in candidate) {
        results.push(resultOf(candidate, candidate.refusal));
        continue;
      }
      const { name, bundle, run, suite } = candidate;
      const outcome = await playAndStore(store as Store, bundle, run, options);
      results.push(resultOf(candidate, outcome));
      printLog(name, outcome.log);
      if (out !== undefined && outcome.status === "ok")
        writeNew(challengeOutputs(out, bundle, suite, outcome), flags.force);
    }
    if (flags.json) printJson({ results });
    else console.log(formatResults(results));
    return results.every(({ status }) => status === "ok") ? Exit.Done : Exit.Failed;
  },
);
