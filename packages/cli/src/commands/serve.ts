import { once } from "node:events";
import { readCompetitionDocument } from "@redoubt/league";
import { DEFAULT_SERVING } from "@redoubt/server/settings";
import { command, Exit, stopSignal } from "../command.ts";
import { confinedOptions, db, json, list, number, redis, text, toPlayOptions } from "../options.ts";
import { notify, printJson } from "../print/text.ts";

export const serve = command(
  "serve",
  "Serve the leaderboards, replays and training curves, and score teams' uploads",
  (parser) =>
    parser.options({
      competition: { ...text("Shipped names or paths, with commas between"), default: "official" },
      port: number("port", "The port; 0 takes a free one", DEFAULT_SERVING.port),
      host: { ...text("The address to listen on"), default: DEFAULT_SERVING.host },
      "upload-mb": number("upload-mb", "The largest zip", DEFAULT_SERVING.uploadMb),
      "uploads-per-day": number(
        "uploads-per-day",
        "For each team, in any 24 hours",
        DEFAULT_SERVING.uploadsPerDay,
      ),
      ...redis,
      ...confinedOptions,
      ...db,
      ...json,
    }),
  async (flags) => {
    const { startServer } = await import("@redoubt/server");
    const { workers, python, limits } = toPlayOptions(flags);
    const { url, organiserToken, close } = await startServer({
      db: flags.db,
      competitions: list(flags.competition).map(readCompetitionDocument),
      play: { workers, python, limits },
      redis: flags.redis,
      host: flags.host,
      port: flags.port ?? DEFAULT_SERVING.port,
      uploadMb: flags.uploadMb ?? DEFAULT_SERVING.uploadMb,
      uploadsPerDay: flags.uploadsPerDay ?? DEFAULT_SERVING.uploadsPerDay,
      notify,
    });
    const stopped = once(stopSignal(), "abort");
    if (flags.json) printJson({ url, organiserToken });
    else {
      console.log(`Redoubt is at ${url}`);
      console.log(
        `Keep this link to yourself; it shows every log: ${url}/#token=${organiserToken}`,
      );
    }
    await stopped;
    await close();
    return Exit.Done;
  },
);
