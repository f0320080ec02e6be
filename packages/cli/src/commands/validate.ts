import {
  counted,
  planRuns,
  validate as playTwice,
  points,
  printable,
  VALIDATION_EPISODES,
  type Verdict,
} from "@redoubt/league";
import { BUNDLE, command, Exit } from "../command.ts";
import { json, playOptions, toPlayOptions, trialChoice, trialOptions } from "../options.ts";
import { formatFailure } from "../print/results.ts";
import { printJson, printLog } from "../print/text.ts";

export const validate = command(
  "validate <bundle>",
  "Check a bundle, and that it plays the same way twice",
  (parser) =>
    parser
      .positional("bundle", BUNDLE)
      .options({ ...trialOptions(VALIDATION_EPISODES), ...playOptions, ...json }),
  async (flags) => {
    const options = toPlayOptions(flags);
    const episodes = flags.episodes ?? VALIDATION_EPISODES;
    const [plan] = await planRuns([flags.bundle], { ...trialChoice(flags), episodes }, options);
    const verdict: Verdict =
      "refusal" in plan ? plan.refusal : await playTwice(plan.bundle, plan.trial, options);
    printLog(plan.name, verdict.log);
    if (flags.json) printJson({ submission: plan.name, episodes, ...verdict });
    else if (verdict.status !== "ok") console.log(formatFailure(plan.name, verdict));
    else {
      const played = `${counted(episodes, "episode")} played twice with the same results`;
      console.log(`${printable(plan.name)}: ok: ${played}; mean ${points(verdict.mean)}`);
    }
    return verdict.status === "ok" ? Exit.Done : Exit.Failed;
  },
);
