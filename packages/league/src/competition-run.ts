import { type Bundle, bundleOf, checkRun } from "@redoubt/runner";
import { InputError } from "@redoubt/sim-core";
import type { Store, StoredBundle } from "@redoubt/store";
import { runsByBundle } from "./boards.ts";
import { type Competition, isEntry, objectionTo } from "./competition.ts";
import { type PlayOptions, playAndStore } from "./evaluation.ts";

export function storedBundle(store: Store, { hash, name }: StoredBundle): Bundle {
  return bundleOf(store.filesOf(hash), name);
}

/**
 * Plays every entry against every opponent, except where a run is stored. Each run is stored as it
 * ends, so calling this again resumes. Returns why any entry could not be played on this machine.
 */
export async function runCompetition(
  store: Store,
  competition: Competition,
  options: PlayOptions & { retryFailed?: boolean },
): Promise<string[]> {
  const playOptions = { ...options, limits: { ...competition.limits, ...options.limits } };
  const opponents = competition.opponents.map(({ trial }) => {
    checkRun(trial, playOptions);
    const settled = [...runsByBundle(store, trial).values()].filter(
      (run) => run.status === "ok" || !options.retryFailed,
    );
    return { trial, done: new Set(settled.map(({ bundle }) => bundle)) };
  });

  const obstacles: string[] = [];
  for (const entry of store.bundles()) {
    const trials = opponents.filter(({ done }) => !done.has(entry.hash)).map(({ trial }) => trial);
    if (trials.length === 0 || !isEntry(competition, entry) || objectionTo(competition, entry))
      continue;
    try {
      const bundle = storedBundle(store, entry);
      for (const trial of trials) await playAndStore(store, bundle, trial, playOptions);
    } catch (error) {
      // A missing sandbox for one entry must not hold up the others.
      if (!(error instanceof InputError)) throw error;
      obstacles.push(`${entry.name}: ${error.message}`);
    }
  }
  return obstacles;
}
