import {
  type Failure,
  isChallenge,
  type Limits,
  limitsText,
  type Opponent,
  playerOf,
  type Suite,
} from "@redoubt/runner";
import { isSameName } from "@redoubt/sim-core";
import type { Competition, Entry, Store } from "@redoubt/store";
import { type Board, boardOf } from "../boards/boards.ts";
import { distinct, withoutFailed } from "../boards/opposition.ts";

/** A competition's practice or its final, for one side: what is played, and by whom. */
export interface Stage {
  competition: Competition;
  suite: Suite;
  /** The one entered last is at the end. */
  entries: Entry[];
}

/** A stage for each side that takes entries. */
function sidesOf(store: Store, competition: Competition, suite: Suite, entries: Entry[]): Stage[] {
  const { twoSided } = competition;
  const entriesOf = (side: string) => entries.filter((entry) => entry.side === side);
  const suites = twoSided?.sides.map(({ opponents, ...own }, index): Suite => {
    const { side } = twoSided.sides[1 - index];
    const players = entriesOf(side).filter((entry) => !objectionTo(competition, entry));
    const met = twoSided.scenarios.flatMap((scenario) =>
      players.map((entry) => ({
        ...scenario,
        lineup: { ...opponents[0].lineup, [side]: playerOf(entry) },
        red: entry.name,
      })),
    );
    return { ...suite, ...own, isTwoSided: true, opponents: distinct([...opponents, ...met]) };
  });
  return withoutFailed(store, suites ?? [suite], entries).map((own) => ({
    competition,
    suite: own,
    entries: entriesOf(own.side),
  }));
}

/** One for each side that takes entries. */
export function practicesOf(store: Store, competition: Competition): Stage[] {
  const suite: Suite = { ...competition.suite, stage: competition.closing ? "closed" : "open" };
  return sidesOf(store, competition, suite, store.entries.of(competition));
}

/** Its final, if that is drawn, and then its practice. */
export function stagesOf(store: Store, competition: Competition): Stage[] {
  const practices = practicesOf(store, competition);
  const final = competition.closing?.final;
  if (final === undefined) return practices;
  const finalists = new Set(final.finalists);
  const entries = practices.flatMap(({ entries }) =>
    entries.filter(({ hash }) => finalists.has(hash)),
  );
  const suite: Suite = { ...competition.suite, stage: "final", seed: final.seed };
  return [...sidesOf(store, competition, suite, entries), ...practices];
}

/** Why an entry may not take part, if it may not. */
export function objectionTo(
  { wrappers }: Competition,
  bundle: { wrappers: string[] },
): Failure | undefined {
  const banned = bundle.wrappers.find((wrapper) =>
    wrappers?.every((allowed) => !isSameName(allowed, wrapper)),
  );
  if (banned === undefined) return undefined;
  const what = isChallenge(bundle) ? "a challenge submission" : `the wrapper ${banned}`;
  return { status: "invalid", message: `${what} is not allowed here` };
}

export function stageBoard(
  store: Store,
  { competition, suite, entries }: Stage,
  by?: string,
): Board {
  const hashes = new Set(entries.map(({ hash }) => hash));
  // In the store's order, so that entering a bundle again does not move it among its equals.
  const entrants = store.bundles
    .list()
    .filter(({ hash }) => hashes.has(hash))
    .map((bundle) => ({ bundle, objection: objectionTo(competition, bundle) }));
  return boardOf(store, suite, { by, entrants });
}

/** One entry against one opponent. */
export interface DueRun {
  suite: Suite;
  opponent: Opponent;
  entry: Entry;
}

/**
 * The store is the queue: a run is due for as long as it is missing. Oldest entry first.
 * Failures can be due too, but not once the final is drawn.
 */
export function dueRunsOf(store: Store, competition: Competition, retryFailed = false): DueRun[] {
  const mayRetry = retryFailed && competition.closing?.final === undefined;
  return stagesOf(store, competition).flatMap(({ suite, entries }) => {
    const statuses = store.runs.statusesOf(suite);
    return entries
      .filter((entry) => !objectionTo(competition, entry))
      .flatMap((entry) =>
        suite.opponents.flatMap((opponent, index) => {
          const status = statuses[index].get(entry.hash)?.status;
          return status === undefined || (mayRetry && status !== "ok")
            ? { suite, opponent, entry }
            : [];
        }),
      );
  });
}

/** Whether a competition whose final is drawn counts a stored run that this one would replace. */
export function isSettled(store: Store, single: Suite, bundle: string): boolean {
  const [trial] = store.trials.of(single);
  if (trial === undefined) return false;
  const limits = limitsText(single.limits as Limits);
  return store.competitions
    .list()
    .filter(
      ({ closing, suite }) =>
        closing?.final && closing.entries.includes(bundle) && limitsText(suite.limits) === limits,
    )
    .flatMap((competition) => stagesOf(store, competition))
    .some(({ suite }) =>
      store.runs.statusesOf(suite, bundle).some((runs) => runs.get(bundle)?.trial === trial.id),
    );
}
