import type { Trial } from "@redoubt/runner";
import { readScenario, type Seed, seedText, shippedNames } from "@redoubt/sim-core";
import type { Store, StoredBundle, StoredRun, StoredTrial } from "@redoubt/store";
import { type Competition, isEntry, objectionTo } from "./competition.ts";
import { rank, type Standing } from "./ranking.ts";
import type { TrialChoice } from "./trial.ts";

export interface Opposition {
  scenario: string;
  scenarioHash: string;
  red: string;
  weight: number;
}

/** What a ranking was played on. */
export interface Terms {
  competition: string | null;
  stage: Competition["stage"] | null;
  arena: string;
  rulesVersion: number;
  seed: Seed;
  episodes: number;
  opponents: Opposition[];
}

export interface Board extends Terms {
  entries: Standing[];
}

export function termsOfStored(trial: StoredTrial): Terms {
  const { arena, rulesVersion, seed, episodes, scenarioName: scenario, scenarioHash, red } = trial;
  return {
    competition: null,
    stage: null,
    arena,
    rulesVersion,
    seed,
    episodes,
    opponents: [{ scenario, scenarioHash, red, weight: 1 }],
  };
}

/** A competition, or one trial in its shape. */
export type Contest = Pick<Competition, "opponents" | "limits"> &
  Partial<Pick<Competition, "name" | "stage">>;

export function termsOf({ name, stage, opponents }: Contest): Terms {
  const { match, seed, episodes } = opponents[0].trial;
  return {
    competition: name ?? null,
    stage: stage ?? null,
    arena: match.arena.name,
    rulesVersion: match.arena.rulesVersion,
    seed,
    episodes,
    opponents: opponents.map(({ trial: { match }, weight }) => ({
      scenario: match.scenario.name,
      scenarioHash: match.scenario.hash,
      red: match.opponent.name,
      weight,
    })),
  };
}

/** The stored runs of a trial, by bundle hash. */
export function runsByBundle(store: Store, trial: Trial): Map<string, StoredRun> {
  const stored = store.findTrial(trial);
  return new Map((stored ? store.runsOf(stored.id) : []).map((run) => [run.bundle, run]));
}

/** One bundle's run of a trial, if both are stored. */
export function runOf(
  store: Store,
  trial: StoredTrial | undefined,
  bundle: string,
): StoredRun | undefined {
  return trial && store.runsOf(trial.id, bundle)[0];
}

/** For each opponent, its trial, if any run of that is stored. */
export function trialsOf(store: Store, terms: Terms): (StoredTrial | undefined)[] {
  return terms.opponents.map((opponent) => store.trialWith({ ...terms, ...opponent }));
}

/** A board for each stored trial that agrees with `filter`, oldest first. */
export function storedBoards(store: Store, filter: TrialChoice): Board[] {
  return store.snapshot(() => trialBoards(store, matchingTrials(store, filter)));
}

export function trialBoards(store: Store, trials: readonly StoredTrial[]): Board[] {
  const bundles = new Map(store.bundles().map((bundle) => [bundle.hash, bundle]));
  return trials.map((trial) => {
    const dossiers = store
      .runsOf(trial.id)
      .map((run) => ({ bundle: bundles.get(run.bundle) as StoredBundle, runs: [run] }));
    return { ...termsOfStored(trial), entries: rank(dossiers, [1], trial.better) };
  });
}

export function matchingTrials(
  store: Store,
  { scenario, red, seed, episodes }: TrialChoice,
): StoredTrial[] {
  const trials = store.trials();
  // A name in the store is enough, since the file may be gone. A shipped name or a path means its contents.
  const isStoredName =
    trials.some(({ scenarioName }) => scenarioName === scenario) &&
    !shippedNames("scenarios").includes(scenario ?? "");
  const hash = scenario === undefined || isStoredName ? undefined : readScenario(scenario).hash;
  return trials.filter(
    (trial) =>
      (scenario === undefined ||
        (isStoredName ? trial.scenarioName === scenario : trial.scenarioHash === hash)) &&
      (red === undefined || trial.red === red) &&
      (seed === undefined || seedText(trial.seed) === seedText(seed)) &&
      (episodes === undefined || trial.episodes === episodes),
  );
}

export function competitionBoard(store: Store, competition: Competition): Board {
  const { opponents } = competition;
  return store.snapshot(() => {
    const runs = opponents.map(({ trial }) => runsByBundle(store, trial));
    const dossiers = store
      .bundles()
      .filter((bundle) => isEntry(competition, bundle))
      .map((bundle) => ({
        bundle,
        runs: runs.map((byBundle) => byBundle.get(bundle.hash)),
        objection: objectionTo(competition, bundle),
      }));
    const weights = opponents.map(({ weight }) => weight);
    return {
      ...termsOf(competition),
      entries: rank(dossiers, weights, opponents[0].trial.match.arena.metric.better),
    };
  });
}
