import {
  challengeOutputs,
  challengePaths,
  checkNew,
  DEFAULT_EPISODES,
  harvestInto,
  playAndStore,
  type Result,
  readCandidates,
  resultOf,
  writeNew,
} from "@redoubt/league";
import { InputError, printable } from "@redoubt/sim-core";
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
      out: text(
        "A folder for the challenge's summary.json, summary.txt and scores.txt, and a fuzzer's finds",
      ),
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
      leaveOut: [...databaseFiles(flags.db), ...outputs, ...(out === undefined ? [] : [out])],
    });

    const results: Result[] = [];
    const finds: string[] = [];
    using store = candidates.some((each) => "bundle" in each) ? new Store(flags.db) : undefined;
    for (const candidate of candidates) {
      if ("refusal" in candidate) {
        results.push(resultOf(candidate, candidate.refusal));
        continue;
      }
      const { name, bundle, run, suite } = candidate;
      const harvest = out === undefined ? undefined : await harvestInto(out, run, flags.force);
      const onGathered = harvest?.add;
      const outcome = await playAndStore(store as Store, candidate, run, {
        ...options,
        onGathered,
      });
      printLog(name, outcome.log);
      printLog(suite.opponents[0].red, outcome.opponent?.log);
      if (out !== undefined && outcome.status === "ok")
        writeNew(challengeOutputs(out, bundle, suite, outcome), flags.force);
      const written = outcome.status === "ok" ? harvest?.write() : undefined;
      results.push({ ...resultOf(candidate, outcome), finds: written?.summary });
      if (written) finds.push("", ...written.lines.map(printable));
    }
    if (flags.json) printJson({ results });
    else console.log([formatResults(results), ...finds].join("\n"));
    return results.every(({ status }) => status === "ok") ? Exit.Done : Exit.Failed;
  },
);
