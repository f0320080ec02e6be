import { InputError } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { prepareSweep, readSweep, runSweep } from "@redoubt/trainer";
import { command } from "../command.ts";
import { force, text } from "../options.ts";
import { sweepReport } from "../print/experiments.ts";
import { notify, printResult } from "../print/text.ts";
import { TRAINING_EXITS, trainerOfMany, trainerOptions } from "../training.ts";

export default command(
  "sweep <file>",
  "Search a grid of recipes, or random ones, and rank the best on new seeds",
  (parser) =>
    parser
      .positional("file", {
        type: "string",
        demandOption: true,
        describe: "A JSON file of what to vary",
      })
      .options({
        out: { ...text("The folder for every trial's runs, and the ranking"), demandOption: true },
        resume: {
          type: "boolean",
          describe: "Go on from the runs in the folder, as it does unless --force",
        },
        ...force,
        ...trainerOptions,
      }),
  async (flags) => {
    if (flags.resume && flags.force) throw new InputError("give --resume or --force, not both");
    const sweep = await prepareSweep(readSweep(flags.file), flags.out, flags.force);
    using store = new Store(flags.db);
    const result = await runSweep(sweep, trainerOfMany(store, flags), notify);
    printResult(flags, result, sweepReport(result));
    return TRAINING_EXITS[result.status];
  },
);
