import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { opposingBundle } from "@redoubt/arenas";
import { limitsOf, locateBundle, type Opponent, readBundle, type Suite } from "@redoubt/runner";
import {
  findMetric,
  isSameName,
  isShippedScenario,
  readScenario,
  seedText,
} from "@redoubt/sim-core";
import type { Store, StoredBundle, StoredTrial } from "@redoubt/store";
import { patchOf, type RunChoice } from "../runs/choice.ts";
import { scoredBy } from "./metrics.ts";
import { type Contender, rank, type Standing } from "./ranking.ts";
import { metricsOf } from "./wording.ts";

export interface Board extends Suite {
  /** The figure of the metric that this ranking is by. */
  by: string;
  entries: Standing[];
}

interface BoardOptions {
  by?: string;
  entrants?: readonly Omit<Contender, "runs">[];
  /** Built-in players, which have no runs of their own in the store. */
  scripts?: readonly Contender[];
}

/** Ranks those bundles on a suite; or with none given, every one that has played it. */
export function boardOf(
  store: Store,
  suite: Suite,
  { by, entrants, scripts = [] }: BoardOptions = {},
): Board {
  const { metrics, opponents } = suite;
  const metric = findMetric(metrics, by);
  const contenders = store.snapshot(() => {
    const statuses = store.runs.statusesOf(suite);
    const read = store.runs.reader();
    return (entrants ?? playersOf(store, statuses[0])).map((entrant) => ({
      ...entrant,
      runs: statuses.map((byBundle) =>
        scoredBy(store, suite, metric, read(byBundle.get(entrant.bundle.hash))),
      ),
    }));
  });
  const entries = rank(
    [...contenders, ...scripts],
    opponents.map(({ weight }) => weight),
    { ...suite, metrics: metricsOf({ metrics, by: metric.figure }) },
  );
  return { ...suite, by: metric.figure, entries };
}

function playersOf(store: Store, runs: ReadonlyMap<string, unknown>) {
  const bundles = new Map(store.bundles.list().map((bundle) => [bundle.hash, bundle]));
  return [...runs.keys()].map((hash) => ({ bundle: bundles.get(hash) as StoredBundle }));
}

/** A board for each stored trial that agrees with `filter` and has that metric, oldest first. */
export async function storedBoards(store: Store, filter: RunChoice, by?: string): Promise<Board[]> {
  const suites = (await matchingTrials(store, filter)).map(({ suite }) => suite);
  return store.snapshot(() => {
    if (suites.length === 0) return [];
    const { figure } = findMetric(
      suites.flatMap(({ metrics }) => metrics),
      by,
    );
    return suites
      .filter(({ metrics }) => by === undefined || metrics.some((each) => each.figure === figure))
      .map((suite) => boardOf(store, suite, { by }));
  });
}

/** A path means the bundle's contents. Otherwise a name will do, or the start of a bundle's hash. */
async function opponentNamed(name: string | undefined, leaveOut?: readonly string[]) {
  if (name === undefined) return () => false;
  const read = () => readBundle(locateBundle(name), leaveOut).catch(() => undefined);
  const hash = existsSync(name) ? (await read())?.hash : undefined;
  return (opponent: Opponent) => {
    const bundle = opposingBundle(opponent)?.bundle;
    if (bundle !== undefined && hash !== undefined) return bundle === hash;
    return (
      isSameName(opponent.red, name) || (name.length >= 6 && bundle?.startsWith(name) === true)
    );
  };
}

/** If limits were chosen, only runs under those count in them. */
export async function matchingTrials(store: Store, choice: RunChoice): Promise<StoredTrial[]> {
  const { scenario, red, blue, seed, episodes, leaveOut } = choice;
  const [isRed, isBlue] = await Promise.all(
    [red, blue].map((name) => opponentNamed(name, leaveOut)),
  );
  const patch = patchOf(choice);
  const replaced = Object.entries(readScenario({}, ".", patch).data);
  const limits = choice.limits ? limitsOf(choice.limits) : null;
  const trials = store.trials.list();
  // A name in the store is enough, since the file may be gone. A shipped name or a path means its contents.
  const isStoredName =
    typeof scenario === "string" &&
    trials.some(({ suite }) => suite.opponents[0].scenario === scenario) &&
    !isShippedScenario(scenario);
  const hash =
    scenario === undefined || isStoredName ? undefined : readScenario(scenario, ".", patch).hash;
  const agrees = ({ suite }: StoredTrial) => {
    const [opponent] = suite.opponents;
    const isFirstSide = Object.keys(opponent.lineup)[0] === suite.side;
    return (
      (scenario === undefined ||
        (isStoredName ? opponent.scenario === scenario : opponent.scenarioHash === hash)) &&
      replaced.every(([key, value]) =>
        isDeepStrictEqual(store.trials.runAgainst(suite, opponent).match.scenario.data[key], value),
      ) &&
      ((red ?? blue) === undefined || (isFirstSide ? isRed : isBlue)(opponent)) &&
      (seed === undefined || seedText(suite.seed) === seedText(seed)) &&
      (episodes === undefined || suite.episodes === episodes)
    );
  };
  return trials.filter(agrees).map((trial) => ({ ...trial, suite: { ...trial.suite, limits } }));
}
