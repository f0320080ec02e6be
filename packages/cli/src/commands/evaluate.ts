import {
  challengeOutputs,
  challengePaths,
  checkNew,
  DEFAULT_EPISODES,
  planRuns,
  playAndStore,
  type Result,
  resultOf,
  writeNew,
} from "@redoubt/league";
import { InputError } from "@redoubt/sim-core";
import { BUNDLE, command, Exit } from "../command.ts";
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
import { formatResults } from "../print/results.ts";
import { printJson, printLog } from "../print/text.ts";

export const evaluate = command(
  "evaluate <bundles..>",
  "Score bundles and store the results",
  (parser) =>
    parser.positional("bundles", { ...BUNDLE, array: true }).options({
      ...trialOptions(DEFAULT_EPISODES),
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
    const plans = await planRuns(bundles, trialChoice(flags), {
      ...options,
      leaveOut: [...databaseFiles(flags.db), ...outputs],
    });

    const results: Result[] = [];
    await withStore(
      flags.db,
      plans.some((plan) => "bundle" in plan),
      async (store) => {
        for (const plan of plans) {
          if ("refusal" in plan) {
            results.push(resultOf(plan, plan.refusal));
            continue;
          }
          const outcome = await playAndStore(store, plan.bundle, plan.trial, options);
          results.push(resultOf(plan, outcome));
          printLog(plan.name, outcome.log);
          if (out !== undefined && outcome.status === "ok") {
            writeNew(challengeOutputs(out, plan.bundle, plan.trial, outcome), flags.force);
          }
        }
      },
    );
    if (flags.json) printJson({ results });
    else console.log(formatResults(results));
    return results.every(({ status }) => status === "ok") ? Exit.Done : Exit.Failed;
  },
);
