// Releases up to 0.2.0 stored runs, uploads and closings, but not whose they were or under which rules.

import { basename } from "node:path";
import type { Competition, Store } from "@redoubt/store";
import type { CompetitionFile } from "./competition-file.ts";

/**
 * Gives a competition whose rules have just been stored the uploads that were its own.
 * False if one of its id was closed under other rules, as the runs of that final show.
 */
export function adoptOldRuns(
  store: Store,
  { id, suite, closing }: Competition,
  { path }: CompetitionFile,
): boolean {
  if (closing?.final) {
    const { seed } = closing.final;
    const played = store.trials.list().filter((trial) => trial.suite.seed === seed);
    // Its final may have been cut short, or played again for another file of its name.
    const own = store.trials.of({ ...suite, seed }).filter(Boolean);
    return played.length === 0 || own.length === Math.min(played.length, suite.opponents.length);
  }
  // They knew a competition by its file's name alone.
  if (id !== basename(path, ".json").normalize()) return true;
  const trials = new Set(store.trials.of(suite).map((trial) => trial?.id));
  const uploads = store.teams.unsortedUploads();
  // Every upload was on the board of every competition that was served.
  const wasServed = uploads.some((upload) => upload.trials.some((trial) => trials.has(trial)));
  const noneWasPlayed = uploads.every((upload) => upload.trials.length === 0);
  if (wasServed || noneWasPlayed)
    for (const { bundle, uploadedAt } of uploads) store.entries.add(id, bundle, uploadedAt);
  return true;
}
