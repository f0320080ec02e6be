import type { Trial } from "@redoubt/runner";
import {
  findMetric,
  isShippedScenario,
  type Metric,
  readScenario,
  type Seed,
  seedText,
} from "@redoubt/sim-core";
import type { Store, StoredBundle, StoredRun, StoredTrial } from "@redoubt/store";
import { type Competition, isEntry, objectionTo } from "./competition.ts";
import { scoredBy } from "./metrics.ts";
import { type Dossier, rank, type Standing } from "./ranking.ts";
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
  /** What it can be ranked by. Runs are scored by the first. */
  metrics: Metric[];
}

export interface Board extends Terms {
  /** The figure of the metric that this ranking is by. */
  by: string;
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
    metrics: trial.metrics,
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
    metrics: match.metrics,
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

/** A board for each stored trial that agrees with `filter` and has that metric, oldest first. */
export function storedBoards(store: Store, filter: TrialChoice, by?: string): Board[] {
  return store.snapshot(() => {
    const trials = matchingTrials(store, filter);
    if (trials.length > 0)
      findMetric(
        trials.flatMap(({ metrics }) => metrics),
        by,
      );
    const hasMetric = ({ metrics }: StoredTrial) =>
      by === undefined || metrics.some(({ figure }) => figure === by);
    return trialBoards(store, trials.filter(hasMetric), by);
  });
}

export function trialBoards(store: Store, trials: readonly StoredTrial[], by?: string): Board[] {
  const bundles = new Map(store.bundles().map((bundle) => [bundle.hash, bundle]));
  return trials.map((trial) => {
    const dossiers = store
      .runsOf(trial.id)
      .map((run) => ({ bundle: bundles.get(run.bundle) as StoredBundle, runs: [run] }));
    return boardOf(store, termsOfStored(trial), dossiers, by);
  });
}

function boardOf(store: Store, terms: Terms, dossiers: Dossier[], by?: string): Board {
  const { metrics, opponents } = terms;
  const metric = findMetric(metrics, by);
  const rescored = (run?: StoredRun) =>
    run && metric !== metrics[0] ? scoredBy(store, run, metric) : run;
  const entries = rank(
    dossiers.map((dossier) => ({ ...dossier, runs: dossier.runs.map(rescored) })),
    opponents.map(({ weight }) => weight),
    metric.better,
    metrics.flatMap(({ figure }) => (figure === metric.figure ? [] : figure)),
  );
  return { ...terms, by: metric.figure, entries };
}

export function matchingTrials(
  store: Store,
  { scenario, maxSteps, red, seed, episodes }: TrialChoice,
): StoredTrial[] {
  const trials = store.trials();
  // A name in the store is enough, since the file may be gone. A shipped name or a path means its contents.
  const isStoredName =
    trials.some(({ scenarioName }) => scenarioName === scenario) &&
    !isShippedScenario(scenario ?? "");
  const hash =
    scenario === undefined || isStoredName
      ? undefined
      : readScenario(scenario, ".", { maxSteps }).hash;
  return trials.filter(
    (trial) =>
      (scenario === undefined ||
        (isStoredName ? trial.scenarioName === scenario : trial.scenarioHash === hash)) &&
      (maxSteps === undefined || store.scenarioOf(trial).data.maxSteps === maxSteps) &&
      (red === undefined || trial.red === red) &&
      (seed === undefined || seedText(trial.seed) === seedText(seed)) &&
      (episodes === undefined || trial.episodes === episodes),
  );
}

export function competitionBoard(store: Store, competition: Competition, by?: string): Board {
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
    return boardOf(store, termsOf(competition), dossiers, by);
  });
}
