import { checkRun, type Trial } from "@redoubt/runner";
import { InputError } from "@redoubt/sim-core";
import type { Store, StoredBundle, StoredRun } from "@redoubt/store";
import { runOf, runsByBundle } from "./boards.ts";
import { drawFinal, stagesOf } from "./closing.ts";
import { type Competition, isEntry, objectionTo } from "./competition.ts";
import { type PlayOptions, playAndStore } from "./evaluation.ts";

export interface CompetitionOptions extends PlayOptions {
  retryFailed?: boolean;
}

/** The runs that one entry has yet to play in one stage of a competition. */
export interface Fixture {
  stage: Competition;
  entry: StoredBundle;
  trials: Trial[];
}

const isDue = (run: StoredRun | undefined, retryFailed?: boolean) =>
  run === undefined || (run.status !== "ok" && retryFailed);

/** Oldest entry first. The store is the queue: an entry is in it for as long as a run is missing. */
export function fixturesOf(store: Store, stage: Competition, retryFailed = false): Fixture[] {
  const opponents = stage.opponents.map(({ trial }) => ({
    trial,
    runs: runsByBundle(store, trial),
  }));
  return store
    .bundles()
    .filter((entry) => isEntry(stage, entry) && !objectionTo(stage, entry))
    .map((entry) => ({
      stage,
      entry,
      trials: opponents
        .filter(({ runs }) => isDue(runs.get(entry.hash), retryFailed))
        .map(({ trial }) => trial),
    }))
    .filter(({ trials }) => trials.length > 0);
}

export async function playFixture(
  store: Store,
  { stage, entry, trials }: Fixture,
  options: CompetitionOptions,
): Promise<void> {
  const bundle = store.bundle(entry.hash);
  const limits = { ...stage.limits, ...options.limits };
  for (const trial of trials) {
    // A server on the same database may have played it meanwhile.
    if (isDue(runOf(store, store.findTrial(trial), entry.hash), options.retryFailed))
      await playAndStore(store, bundle, trial, { ...options, limits });
  }
}

/**
 * Plays every missing run, and if the competition is closed, then its final. Each run is stored as
 * it ends, so calling this again resumes. Returns why any entry could not be played on this machine.
 */
export async function runCompetition(
  store: Store,
  competition: Competition,
  options: CompetitionOptions,
): Promise<string[]> {
  checkRun(competition.opponents[0].trial, options);
  const obstacles = new Set<string>();
  const playStage = async (stage: Competition) => {
    for (const fixture of fixturesOf(store, stage, options.retryFailed)) {
      await playFixture(store, fixture, options).catch((error) => {
        // A missing sandbox for one entry must not hold up the others.
        if (!(error instanceof InputError)) throw error;
        obstacles.add(`${fixture.entry.name}: ${error.message}`);
      });
    }
  };
  await playStage(stagesOf(store, competition).at(-1) as Competition);
  drawFinal(store, competition);
  const [latest] = stagesOf(store, competition);
  if (latest.stage === "final") await playStage(latest);
  return [...obstacles];
}
