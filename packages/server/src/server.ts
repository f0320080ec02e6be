import { openCompetition } from "@redoubt/league";
import { checkRun, MAX_BUNDLE_BYTES } from "@redoubt/runner";
import { checkWholeNumber, InputError } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import { Access } from "./access.ts";
import { createApp } from "./app.ts";
import { Boards } from "./boards.ts";
import { listen } from "./http.ts";
import { QueryPool } from "./queries/pool.ts";
import { Scorer } from "./scoring/scorer.ts";
import type { ServerOptions } from "./settings.ts";

const MOST_WAITING = { reads: 1000, replays: 8 };

export interface Server {
  url: string;
  organiserToken: string;
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<Server> {
  const { host, port, uploadMb, uploadsPerDay, notify, ...settings } = options;
  // Node takes an empty name for every address.
  if (host.trim() === "") throw new InputError("--host needs an address");
  checkWholeNumber("--port", port, 0, 65_535);
  checkWholeNumber("--upload-mb", uploadMb, 1, MAX_BUNDLE_BYTES / 2 ** 20);
  checkWholeNumber("--uploads-per-day", uploadsPerDay, 1, 10_000);
  checkRun({ episodes: 1 }, settings.play);
  const competitions = await Promise.all(settings.competitions.map(openCompetition));
  const names = competitions.map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice !== undefined) throw new InputError(`two competitions are called ${twice}; rename one`);

  const store = new Store(settings.db);
  const reads = new QueryPool(settings, MOST_WAITING.reads);
  const replays = new QueryPool(settings, MOST_WAITING.replays);
  const scorer = new Scorer(settings, notify);
  const access = new Access(store, host);
  const app = createApp(
    {
      ...{ store, reads, replays, scorer, access },
      boards: new Boards(store, competitions, reads),
      openCompetitions: () => competitions.filter(({ name }) => !store.closings.find(name)),
      limits: { uploadMb, uploadsPerDay },
    },
    notify,
  );
  async function close(): Promise<void> {
    scorer.close();
    await app.close();
    await Promise.all([reads.close(), replays.close()]);
    store.close();
  }

  try {
    const url = await listen(app, { host, port }, "give another --port or --host");
    await scorer.start();
    return { url, organiserToken: access.organiserToken, close };
  } catch (error) {
    await close();
    throw error;
  }
}
