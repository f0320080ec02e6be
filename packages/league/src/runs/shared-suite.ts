import {
  type Bundle,
  explainFailure,
  limitsOf,
  SubmissionError,
  type Suite,
  suiteOf,
} from "@redoubt/runner";
import { isSameName } from "@redoubt/sim-core";
import type { Competition, Store } from "@redoubt/store";
import { matchingTrials } from "../boards/boards.ts";
import { counting, isScored } from "../boards/ranking.ts";
import { practicesOf, type Stage } from "../competitions/stages.ts";
import { chooseRun, type OpposedRun, type RunChoice } from "./choice.ts";
import { type PlayOptions, playAndStore } from "./evaluation.ts";

export const DEFAULT_COMPARISON_EPISODES = 1000;

/** What to look at some bundles on. It comes with its runs, unless all of them have a score in each. */
export interface SharedSuite {
  suite: Suite;
  runs: OpposedRun[];
}

const allScored = (store: Store, suite: Suite, bundles: readonly Bundle[]) =>
  bundles.every(({ hash }) => store.runs.of(suite, hash).every(isScored));

/** A competition's practice, under any limits that were chosen. */
export function competitionSuite(
  store: Store,
  competition: Competition,
  bundles: readonly Bundle[],
  choice: RunChoice,
): SharedSuite {
  const practices = practicesOf(store, competition);
  const isOwn = ({ suite }: Stage) => isSameName(suite.side, bundles[0].manifest.side ?? "");
  const suite = {
    ...counting((practices.find(isOwn) ?? practices[0]).suite),
    limits: limitsOf({ ...competition.suite.limits, ...choice.limits }),
  };
  const opponents = allScored(store, suite, bundles) ? [] : suite.opponents;
  const runs = opponents.map((opponent) => store.trials.runAgainst(suite, opponent));
  return { suite, runs: runs.map((run) => ({ run, opponent: store.bundles.opponentIn(run) })) };
}

/** The longest stored trial that all have played and that agrees with `choice`; or else `choice` itself. */
export async function findSharedSuite(
  store: Store,
  bundles: readonly Bundle[],
  choice: RunChoice,
  defaultEpisodes: number,
): Promise<SharedSuite> {
  const [shared] = (await matchingTrials(store, choice))
    .filter(({ suite }) => allScored(store, suite, bundles))
    .map(({ suite }) => suite)
    .reverse()
    .sort((a, b) => b.rulesVersion - a.rulesVersion || b.episodes - a.episodes);
  if (shared) return { suite: shared, runs: [] };
  const { run, opponent } = await chooseRun(
    { ...choice, episodes: choice.episodes ?? defaultEpisodes },
    bundles[0],
  );
  return {
    suite: { ...(await suiteOf([run])), limits: choice.limits ? run.limits : null },
    runs: [{ run, opponent }],
  };
}

/** Plays and stores each of the suite's runs in which one of the bundles has no score. */
export async function playMissing(
  store: Store,
  bundles: readonly Bundle[],
  { suite, runs }: SharedSuite,
  options: PlayOptions,
): Promise<void> {
  for (const [index, { run, opponent }] of runs.entries()) {
    for (const bundle of bundles) {
      const stored = () => store.runs.of(suite, bundle.hash)[index];
      if (isScored(stored())) continue;
      const outcome = await playAndStore(store, { bundle, opponent }, run, options);
      // A finished competition keeps its failure, even if the bundle now has better luck.
      const result = outcome.status === "ok" ? (stored() ?? outcome) : outcome;
      if (result.status !== "ok")
        throw new SubmissionError(
          result.status,
          `${bundle.manifest.name}: ${explainFailure(result)}`,
        );
    }
  }
}
