// The server's scorer. It has a process of its own, so that no run can hold up or end the server.

import { once } from "node:events";
import { openCompetition } from "@redoubt/league";
import { messageOf } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import type { Scoring } from "../api.ts";
import type { Settings } from "../settings.ts";
import type { ScorerNews } from "./scorer.ts";
import { scoreForever } from "./scoring-loop.ts";

// A run is stored whole or not at all, so the next server simply plays it again.
process.on("disconnect", () => process.exit());

const tell = (news: ScorerNews) => void process.send?.(news, () => {});
const notify = (notice: string) => tell({ notice });
const [{ db, competitions, play, redis }] = (await once(process, "message")) as [Settings];

try {
  const remote =
    redis === undefined
      ? undefined
      : await (await import("@redoubt/farm")).connectFarm(redis, notify);
  const store = new Store(db);
  const opened = await Promise.all(competitions.map(openCompetition));
  tell({ isReady: true });
  const progress = (scoring: Scoring | null) => tell({ scoring });
  await scoreForever(store, opened, { ...play, farm: remote?.farm }, { progress, notify });
} catch (error) {
  process.send?.({ fault: messageOf(error) } satisfies ScorerNews, () => process.exit(1));
}
