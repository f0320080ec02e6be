import { chooseGame } from "@redoubt/league";
import { serveSimulator } from "@redoubt/runner";
import { command, Exit } from "../command.ts";
import { gameOptions, list, number, runChoice, text } from "../options.ts";

export default command(
  "simulate",
  "Let another program drive the simulator over standard input and output",
  (parser) =>
    parser.options({
      ...gameOptions,
      wrappers: text("Wrappers' names, with commas between"),
      size: number("size", "How many episodes step together", 1),
    }),
  async ({ wrappers, size = 1, ...flags }) => {
    const game = await chooseGame(runChoice(flags));
    await serveSimulator(
      game.createBatch(size, list(wrappers ?? "")),
      process.stdin,
      process.stdout,
    );
    return Exit.Done;
  },
);
