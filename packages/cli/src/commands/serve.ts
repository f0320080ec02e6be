import { once } from "node:events";
import { DEFAULT_SERVING, startServer } from "@redoubt/server";
import { command, stopSignal } from "../command.ts";
import { confinedOptions, db, json, limitsFrom, list, number, redis, text } from "../options.ts";
import { notify, printJson } from "../print/text.ts";

export default command(
  "serve",
  "Serve the leaderboards, replays and training curves, and score teams' uploads",
  (parser) =>
    parser.options({
      competition: text(
        "Shipped names, files or stored ids, with commas between",
        "those served last, or official",
      ),
      port: number("port", "The port; 0 takes a free one", DEFAULT_SERVING.port),
      host: { ...text("The address to listen on"), default: DEFAULT_SERVING.host },
      "upload-mb": number("upload-mb", "The largest zip", DEFAULT_SERVING.uploadMb),
      "uploads-per-day": number(
        "uploads-per-day",
        "For each team, in any 24 hours",
        DEFAULT_SERVING.uploadsPerDay,
      ),
      "share-scenarios": {
        type: "boolean",
        describe: "Let anyone download the competitions' own scenario files",
      },
      ...redis,
      ...confinedOptions,
      ...db,
      ...json,
    }),
  async (flags) => {
    await using server = await startServer({
      db: flags.db,
      competitions: flags.competition === undefined ? undefined : list(flags.competition),
      machine: { workers: flags.workers, python: flags.python },
      limits: limitsFrom(flags),
      redis: flags.redis,
      host: flags.host,
      port: flags.port ?? DEFAULT_SERVING.port,
      uploadMb: flags.uploadMb ?? DEFAULT_SERVING.uploadMb,
      uploadsPerDay: flags.uploadsPerDay ?? DEFAULT_SERVING.uploadsPerDay,
      shareScenarios: flags.shareScenarios,
      notify,
    });
    const { url, organiserToken } = server;
    const stopped = once(stopSignal(), "abort");
    if (flags.json) printJson({ url, organiserToken });
    else {
      console.log(`Open this link, and keep it to yourself: ${url}/#token=${organiserToken}`);
      console.log(`Anyone else sees only the competitions, at ${url}`);
    }
    await stopped;
  },
);
