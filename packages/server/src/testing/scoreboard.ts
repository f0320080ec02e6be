import { join } from "node:path";
import { until } from "@redoubt/cli/testing/redoubt";
import { Organiser, readOutline } from "@redoubt/live-scorer";
import { jumpingClock } from "@redoubt/live-scorer/testing/clocks";
import { openGame, START } from "@redoubt/live-scorer/testing/games";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { Store } from "@redoubt/store";
import { startScoreboard } from "../scoreboard/server.ts";

export const opening = (round) => Date.parse(START) + round * 60_000;

/** A served game of three one-minute rounds, whose clock stands still between calls of `playUntil`. */
export async function servedGame(targets, settings = {}) {
  const game = await openGame(targets, {
    period_s: 60,
    end: new Date(opening(3)).toISOString(),
    ...settings,
  });
  const clock = jumpingClock(opening(-1), opening(-1));
  const log = [];
  const db = join(folderWith(), "live.db");
  const seed = Buffer.from("seed");
  const { url, daemon, close } = await startScoreboard(game, {
    db,
    clock,
    seed,
    notify: (line) => log.push(line),
  });
  const stop = new AbortController();
  const running = daemon.run(stop.signal);
  const store = new Store(db);
  const newOrganiser = () => new Organiser(readOutline(game.path), store, clock.now);
  return {
    ...{ url, game, seed, clock, log, daemon, db, newOrganiser },
    organiser: newOrganiser(),
    /** As a machine does that is suspended. */
    sleepUntil(round) {
      clock.time = opening(round) - 1;
      return this.playUntil(round);
    },
    async playUntil(round) {
      clock.limit = opening(round);
      await until(() => daemon.reports.roundCount() === round);
      clock.time = clock.limit;
    },
    async close() {
      stop.abort();
      await running;
      await close();
      store[Symbol.dispose]();
    },
  };
}
