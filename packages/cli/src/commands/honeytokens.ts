import { STUDY_DEFAULTS, studyHoneytokens } from "@redoubt/honeytokens";
import { checkNew, writeNew } from "@redoubt/league";
import { standalonePage } from "@redoubt/server";
import { printable } from "@redoubt/sim-core";
import { command } from "../command.ts";
import { choice, force, json, list, number, seed, text } from "../options.ts";
import { formatHoneytokens } from "../print/honeytokens.ts";
import { progressBar } from "../print/progress.ts";
import { printResult } from "../print/text.ts";

export default command(
  "honeytokens",
  "Train attackers against each combination of honeytokens, and report how they are detected",
  (parser) =>
    parser.options({
      scenario: text("A shipped name, or the path of a scenario file", STUDY_DEFAULTS.scenario),
      honeytokens: text("Those to combine, with commas between", "all"),
      defender: text("The defender", "the scenario's"),
      algorithm: choice("How they learn", [STUDY_DEFAULTS.algorithm, "dqn"]),
      attackers: number("attackers", "How many for each combination", STUDY_DEFAULTS.attackers),
      episodes: number("episodes", "How many each one trains on", STUDY_DEFAULTS.episodes),
      exploration: number(
        "exploration",
        "The share of a trained attacker's steps that are random",
        STUDY_DEFAULTS.exploration,
      ),
      ...seed,
      workers: number("workers", "How many threads", "all cores"),
      out: text("An HTML file for the charts and tables"),
      ...force,
      ...json,
    }),
  async (flags) => {
    const { defender, algorithm, workers, out, seed = 0 } = flags;
    const {
      scenario = STUDY_DEFAULTS.scenario,
      attackers = STUDY_DEFAULTS.attackers,
      episodes = STUDY_DEFAULTS.episodes,
      exploration = STUDY_DEFAULTS.exploration,
    } = flags;
    const honeytokens = flags.honeytokens === undefined ? undefined : list(flags.honeytokens);
    checkNew(out === undefined ? [] : [out], flags.force);
    const study = { scenario, defender, algorithm, attackers, episodes, exploration, seed };
    const report = await studyHoneytokens({ ...study, honeytokens, workers }, progressBar());
    if (out !== undefined)
      writeNew(new Map([[out, standalonePage("honeytokens-file", report)]]), flags.force);
    const wrote = out === undefined ? "" : `\n\nWrote ${printable(out)}`;
    printResult(flags, report, formatHoneytokens(report) + wrote);
  },
);
