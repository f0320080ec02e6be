// Suites whose opponents are bundles, which can fail.

import { opposingBundle } from "@redoubt/arenas";
import type { Opponent, Suite } from "@redoubt/runner";
import type { Store } from "@redoubt/store";
import { isOwnFailure } from "./ranking.ts";

const opponentKey = ({ scenarioHash, lineup }: Opponent) => JSON.stringify([scenarioHash, lineup]);

/** The first of each. */
export const distinct = (opponents: readonly Opponent[]) =>
  [...Map.groupBy(opponents, opponentKey).values()].map(([first]) => first);

/**
 * Takes the weight from each opposing bundle that has failed against one of those entries, or as one
 * of them, and scales the rest to sum to 1. The suites are those of one tournament's sides.
 */
export function withoutFailed(
  store: Store,
  suites: readonly Suite[],
  entries: readonly { hash: string }[],
): Suite[] {
  const meetsBundles = ({ opponents }: Suite) => opponents.some(opposingBundle);
  if (!suites.some((suite) => suite.isTwoSided || meetsBundles(suite))) return [...suites];
  const entered = new Set(entries.map(({ hash }) => hash));
  const failed = new Set<string | undefined>();
  for (const suite of suites) {
    for (const [index, runs] of store.runs.statusesOf(suite).entries()) {
      for (const run of runs.values().filter(({ bundle }) => entered.has(bundle))) {
        if (isOwnFailure(run)) failed.add(run.bundle);
        if (run.byOpponent) failed.add(opposingBundle(suite.opponents[index])?.bundle);
      }
    }
  }
  return suites.map((suite) => {
    const weights = suite.opponents.map((opponent) =>
      failed.has(opposingBundle(opponent)?.bundle) ? 0 : opponent.weight,
    );
    const total = weights.reduce((sum, weight) => sum + weight, 0) || 1;
    const opponents = suite.opponents.map((opponent, index) => ({
      ...opponent,
      weight: weights[index] / total,
    }));
    return { ...suite, opponents };
  });
}
