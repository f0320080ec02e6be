import {
  points,
  readCandidates,
  VALIDATION_EPISODES,
  type Validation,
  validate,
} from "@redoubt/league";
import { counted, printable } from "@redoubt/sim-core";
import { BUNDLE, command, Exit } from "../command.ts";
import { json, playOptions, runChoice, runOptions, toPlayOptions } from "../options.ts";
import { formatFailure } from "../print/results.ts";
import { printJson, printLog } from "../print/text.ts";

export default command(
  "validate <bundle>",
  "Check a bundle, and that it plays the same way twice",
  (parser) =>
    parser
      .positional("bundle", BUNDLE)
      .options({ ...runOptions(VALIDATION_EPISODES), ...playOptions, ...json }),
  async (flags) => {
    const options = toPlayOptions(flags);
    const episodes = flags.episodes ?? VALIDATION_EPISODES;
    const choice = { ...runChoice(flags), episodes };
    const [candidate] = await readCandidates([flags.bundle], choice, options);
    const verdict: Validation =
      "refusal" in candidate
        ? candidate.refusal
        : await validate(candidate, candidate.run, options);
    printLog(candidate.name, verdict.log);
    if (flags.json) printJson({ submission: candidate.name, episodes, ...verdict });
    else if (verdict.status !== "ok") console.log(formatFailure(candidate.name, verdict));
    else {
      const played = `${counted(episodes, "episode")} played twice with the same results`;
      console.log(`${printable(candidate.name)}: ok: ${played}; mean ${points(verdict.mean)}`);
    }
    return verdict.status === "ok" ? Exit.Done : Exit.Failed;
  },
);
