import { type BundlePlayer, opposingBundle } from "@redoubt/arenas";
import { type Outcome, type Run, reversed, type Suite, suiteOf } from "@redoubt/runner";
import type { Store } from "@redoubt/store";
import { isSettled } from "../competitions/stages.ts";

/** A run on its way into the store. If two bundles meet in it, it is stored as a run of each. */
export async function draftRun(store: Store, run: Run, entry: BundlePlayer) {
  const opponent = opposingBundle(run.match);
  const suites = await Promise.all(
    (opponent ? [run, reversed(run, entry)] : [run]).map((each) => suiteOf([each])),
  );
  const draft = store.runs.draft();
  const commit = (suite: Suite, hash: string, outcome: Outcome) => {
    if (!isSettled(store, suite, hash)) draft.commit(suite, hash, outcome);
  };
  return {
    /** The entry's, and then its opponent's. */
    suites,
    addChunk: draft.addChunk,
    /** Call it inside a transaction, once the bundles and the scenario are stored. What a finished competition stands on is kept. */
    commit(outcome: Outcome): void {
      commit(suites[0], entry.bundle, outcome);
      if (opponent) commit(suites[1], opponent.bundle, outcome.opponent as Outcome);
    },
    [Symbol.dispose]: () => draft[Symbol.dispose](),
  };
}
