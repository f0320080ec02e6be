import { findCompetition, Scoring, settleRules, stageBoard, stagesOf } from "@redoubt/league";
import type { Backend } from "@redoubt/runner";
import type { Competition, Store } from "@redoubt/store";
import { progressBar } from "./print/progress.ts";
import { notify } from "./print/text.ts";

/** For a command that plays nothing, and so changes no rule. */
export async function storedCompetition(store: Store, reference: string): Promise<Competition> {
  return settleRules(store, await findCompetition(store, reference), { mayChange: false, notify });
}

/** Plays what is due. False if an entry could not be played here. */
export async function playCompetition(
  store: Store,
  id: string,
  backend: Backend,
  retryFailed?: boolean,
): Promise<boolean> {
  const scoring = new Scoring(store, backend, { retryFailed, progress: progressBar(), notify });
  await scoring.play([id]);
  return !scoring.hasMetObstacle;
}

/** As they are now, the final first. */
export function boardsOf(store: Store, id: string, by?: string) {
  return store.snapshot(() =>
    stagesOf(store, store.competitions.find(id) as Competition).map((stage) =>
      stageBoard(store, stage, by),
    ),
  );
}
