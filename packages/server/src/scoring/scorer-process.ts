// The server's scorer. It has a process of its own, so that no run can hold up or end the server.

import { once } from "node:events";
import { type Playing, Scoring } from "@redoubt/league";
import { openBackend } from "@redoubt/runner";
import { messageOf } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import type { Settings } from "../settings.ts";
import type { ScorerNews } from "./scorer.ts";

// A run is stored whole or not at all, so the next server simply plays it again.
process.on("disconnect", () => process.exit());

const tell = (news: ScorerNews) => void process.send?.(news, () => {});
const notify = (notice: string) => tell({ notice });
const [{ db, competitions, machine, redis }] = (await once(process, "message")) as [Settings];

try {
  const backend = await openBackend({ ...machine, redis }, notify);
  const onPlaying = (playing: Playing[]) => tell({ playing });
  const scoring = new Scoring(new Store(db), backend, { isLasting: true, onPlaying, notify });
  tell({ isReady: true });
  await scoring.play(competitions);
} catch (error) {
  process.send?.({ fault: messageOf(error) } satisfies ScorerNews, () => process.exit(1));
}
