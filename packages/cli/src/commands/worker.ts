import { once } from "node:events";
import { startWorker } from "@redoubt/runner";
import { command, stopSignal } from "../command.ts";
import { confinedOptions, text } from "../options.ts";
import { notify } from "../print/text.ts";

export default command(
  "worker",
  "Play chunks of episodes for a server or a leaderboard, through Redis",
  (parser) =>
    parser.options({
      redis: { ...text("Redis's URL"), demandOption: true },
      workers: confinedOptions.workers,
      python: confinedOptions.python,
    }),
  async ({ redis, workers, python }) => {
    const stopped = once(stopSignal(), "abort");
    await using _ = await startWorker(redis, { workers, python, notify });
    await stopped;
    notify("Finishing the chunks under way.");
  },
);
