import { DEFAULT_COMPETITION, findCompetition, idOf, newToken, settleRules } from "@redoubt/league";
import { limitsOf, MAX_BUNDLE_BYTES, workerCount } from "@redoubt/runner";
import { checkWholeNumber, InputError } from "@redoubt/sim-core";
import { type Competition, Store } from "@redoubt/store";
import { Access } from "./access.ts";
import { createApp } from "./app.ts";
import { Boards } from "./boards.ts";
import { listen } from "./http.ts";
import { QueryPool } from "./queries/pool.ts";
import { Scorer } from "./scoring/scorer.ts";
import type { ServerOptions } from "./settings.ts";

const MOST_WAITING = { reads: 1000, replays: 8 };

export interface Server extends AsyncDisposable {
  url: string;
  /** New at each start, since only its hash is stored. The earlier ones stay in force. */
  organiserToken: string;
}

export async function startServer(options: ServerOptions): Promise<Server> {
  const { host, port, uploadMb, uploadsPerDay, db, machine, redis, limits, notify } = options;
  // Node takes an empty name for every address.
  if (host.trim() === "") throw new InputError("--host needs an address");
  checkWholeNumber("--port", port, 0, 65_535);
  checkWholeNumber("--upload-mb", uploadMb, 1, MAX_BUNDLE_BYTES / 2 ** 20);
  checkWholeNumber("--uploads-per-day", uploadsPerDay, 1, 10_000);
  workerCount(machine.workers);
  limitsOf(limits);
  const found = await findServed(options);
  const ids = found.map(idOf);
  const twice = ids.find((id, index) => ids.indexOf(id) < index);
  if (twice !== undefined)
    throw new InputError(`two competitions are called ${twice}; give one another "id"`);

  await using running = new AsyncDisposableStack();
  const settings = { db, competitions: ids, machine, redis };
  const store = running.use(new Store(db));
  const reads = running.use(new QueryPool(settings, MOST_WAITING.reads));
  const replays = running.use(new QueryPool(settings, MOST_WAITING.replays));
  const scorer = new Scorer(settings, notify);
  const app = createApp({
    ...{ store, reads, replays, scorer, access: new Access(store) },
    boards: new Boards(store, ids, reads),
    competitions: () => ids.map((id) => store.competitions.find(id) as Competition),
    limits: { uploadMb, uploadsPerDay },
    sharesScenarios: options.shareScenarios ?? false,
    notify,
  });
  running.defer(() => app.close());
  running.use(scorer);

  // First, so that a second server on the same port changes no rule.
  const url = await listen(app, { host, port }, "give another --port or --host");
  const organiserToken = newToken();
  store.exclusively(() => {
    for (const each of found) settleRules(store, each, { mayChange: true, limits, notify });
    store.competitions.setServed(ids);
    store.teams.addOrganiserToken(organiserToken);
  });
  for (const id of store.competitions.withoutRules())
    notify(
      `${id} was closed by an earlier release. To show it, give its file once with --competition.`,
    );
  await scorer.start();
  const kept = running.move();
  return { url, organiserToken, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}

async function findServed({ db, competitions }: ServerOptions) {
  using store = new Store(db, "write");
  const served = store.competitions.served();
  if (competitions === undefined && served.length > 0) return served;
  return await Promise.all(
    (competitions ?? [DEFAULT_COMPETITION]).map((reference) => findCompetition(store, reference)),
  );
}
