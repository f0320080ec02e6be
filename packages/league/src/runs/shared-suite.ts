import { type Bundle, type Run, SubmissionError, type Suite, suiteOf } from "@redoubt/runner";
import type { Store } from "@redoubt/store";
import { matchingTrials } from "../boards/boards.ts";
import { isScored } from "../boards/ranking.ts";
import { chooseRun, type RunChoice } from "./choice.ts";
import { type PlayOptions, playAndStore } from "./evaluation.ts";

export const DEFAULT_COMPARISON_EPISODES = 1000;

/**
 * What to look at these bundles on: the longest stored trial that all have played and that agrees with
 * `choice`; or else `choice` itself, with the run that is then to be played.
 */
export async function findSharedSuite(
  store: Store,
  bundles: readonly Bundle[],
  choice: RunChoice,
  defaultEpisodes: number,
): Promise<{ suite: Suite; runs: Run[] }> {
  const [shared] = matchingTrials(store, choice)
    .filter(({ suite }) => bundles.every(({ hash }) => isScored(store.runs.of(suite, hash)[0])))
    .map(({ suite }) => suite)
    .reverse()
    .sort((a, b) => b.rulesVersion - a.rulesVersion || b.episodes - a.episodes);
  if (shared) return { suite: shared, runs: [] };
  const run = await chooseRun(
    { ...choice, episodes: choice.episodes ?? defaultEpisodes },
    bundles[0],
  );
  return {
    suite: { ...(await suiteOf([run])), limits: choice.limits ? run.limits : null },
    runs: [run],
  };
}

/** Plays and stores each of the suite's runs in which one of the bundles has no score. */
export async function playMissing(
  store: Store,
  bundles: readonly Bundle[],
  { suite, runs }: { suite: Suite; runs: readonly Run[] },
  options: PlayOptions,
): Promise<void> {
  for (const [index, run] of runs.entries()) {
    for (const bundle of bundles) {
      const stored = () => store.runs.of(suite, bundle.hash)[index];
      if (isScored(stored())) continue;
      const outcome = await playAndStore(store, bundle, run, options);
      // A finished competition keeps its failure, even if the bundle now has better luck.
      const result = outcome.status === "ok" ? (stored() ?? outcome) : outcome;
      if (result.status !== "ok")
        throw new SubmissionError(result.status, `${bundle.manifest.name}: ${result.message}`);
    }
  }
}
