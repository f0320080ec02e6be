import { openTrial } from "@redoubt/league";
import { serveSimulator } from "@redoubt/runner";
import { command, Exit } from "../command.ts";
import { gameOptions, list, number, text, trialChoice } from "../options.ts";

export const simulate = command(
  "simulate",
  "Let another program drive the simulator over standard input and output",
  (parser) =>
    parser.options({
      ...gameOptions,
      wrappers: text("Wrappers' names, with commas between"),
      size: number("size", "How many episodes step together", 1),
    }),
  async ({ wrappers, size = 1, ...flags }) => {
    const { match } = await openTrial(trialChoice(flags));
    await serveSimulator(
      match.createBatch(size, list(wrappers ?? "")),
      process.stdin,
      process.stdout,
    );
    return Exit.Done;
  },
);
