import { existsSync } from "node:fs";
import {
  type Bundle,
  canTellApart,
  checkRun,
  type Interval,
  intervalOf,
  locateBundle,
  readBundle,
  SubmissionError,
  shippedBundles,
} from "@redoubt/runner";
import { InputError, unknownName } from "@redoubt/sim-core";
import type { Store, StoredScore, StoredTrial } from "@redoubt/store";
import { matchingTrials, runsByBundle, type Terms, termsOf, termsOfStored } from "./boards.ts";
import type { Competition } from "./competition.ts";
import { storedBundle } from "./competition-run.ts";
import { type PlayOptions, playAndStore } from "./evaluation.ts";
import { combine, isScored } from "./ranking.ts";
import { openTrial, type TrialChoice } from "./trial.ts";

export const DEFAULT_COMPARISON_EPISODES = 1000;

export interface Comparison extends Terms {
  a: { submission: string; bundle: string; mean: number };
  b: Comparison["a"];
  /** A's mean less B's, over the same episodes. */
  difference: number;
  ci95: Interval;
  /** Null if they cannot be told apart. */
  better: "a" | "b" | null;
  /** For each way to split the score, the parts whose means differ: the largest difference first. */
  breakdowns: Record<string, { figure: string; a: number; b: number; difference: number }[]>;
}

/** A bundle given as a path, a shipped name, a stored name or the start of a stored hash. */
export async function findBundle(
  store: Store,
  reference: string,
  leaveOut: string[],
): Promise<Bundle> {
  if (existsSync(reference) || shippedBundles().includes(reference))
    return readBundle(locateBundle(reference), leaveOut);
  const stored = store.bundles();
  const found = stored.filter(
    ({ name, hash }) =>
      name === reference.normalize() || (reference.length >= 6 && hash.startsWith(reference)),
  );
  if (found.length === 1) return storedBundle(store, found[0]);
  if (found.length > 1) {
    const hashes = found.map(({ hash }) => hash.slice(0, 8)).join(", ");
    throw new InputError(
      `${found.length} stored bundles are called ${reference}; give one of their hashes: ${hashes}`,
    );
  }
  const known = new Set([...shippedBundles(), ...stored.slice(-20).map(({ name }) => name)]);
  throw new InputError(`${unknownName("bundle", reference, known)}, or a path or a stored hash`);
}

/** What two bundles are compared on: a trial that both have played, or opponents to play them against. */
export type Ground =
  StoredTrial | (Pick<Competition, "opponents" | "limits"> & { name: string | null });

/** The longest stored trial that both have played and that agrees with `choice`; or else `choice` itself. */
export async function findGround(
  store: Store,
  pair: readonly Bundle[],
  choice: TrialChoice,
  options: PlayOptions,
): Promise<Ground> {
  const [shared] = sharedTrials(store, pair, choice);
  if (shared) return shared;
  const episodes = choice.episodes ?? DEFAULT_COMPARISON_EPISODES;
  const trial = await openTrial({ ...choice, episodes }, pair[0]);
  checkRun(trial, options);
  return { name: null, opponents: [{ trial, weight: 1 }], limits: {} };
}

/** Plays and stores the runs that are missing. */
export async function compare(
  store: Store,
  pair: readonly Bundle[],
  ground: Ground,
  options: PlayOptions,
): Promise<Comparison> {
  if ("id" in ground) return summarise(store, pair, termsOfStored(ground), [ground]);
  const { name, opponents } = ground;
  const limits = { ...ground.limits, ...options.limits };
  for (const { trial } of opponents) {
    for (const bundle of pair) {
      if (isScored(runsByBundle(store, trial).get(bundle.hash))) continue;
      const outcome = await playAndStore(store, bundle, trial, { ...options, limits });
      if (outcome.status !== "ok")
        throw new SubmissionError(outcome.status, `${bundle.manifest.name}: ${outcome.message}`);
    }
  }
  const trials = opponents.map(({ trial }) => store.findTrial(trial) as StoredTrial);
  return summarise(store, pair, termsOf(name, opponents), trials);
}

function scoreOf(store: Store, trial: StoredTrial, { hash }: Bundle): StoredScore | undefined {
  return store.runsOf(trial.id, hash).find(isScored);
}

function sharedTrials(store: Store, pair: readonly Bundle[], choice: TrialChoice): StoredTrial[] {
  return matchingTrials(store, choice)
    .filter((trial) => pair.every((bundle) => scoreOf(store, trial, bundle)))
    .sort((a, b) => b.rulesVersion - a.rulesVersion || b.episodes - a.episodes || b.id - a.id);
}

function summarise(
  store: Store,
  pair: readonly Bundle[],
  terms: Terms,
  trials: StoredTrial[],
): Comparison {
  const weights = terms.opponents.map(({ weight }) => weight);
  const [a, b] = pair.map((bundle) => {
    const runs = trials.map((trial) => scoreOf(store, trial, bundle) as StoredScore);
    const { mean, resampled } = combine(runs, weights);
    const figure = (name: string) =>
      runs.reduce((sum, run, index) => sum + weights[index] * (run.figures[name] ?? 0), 0);
    return {
      side: { submission: bundle.manifest.name, bundle: bundle.hash, mean },
      resampled,
      figure,
    };
  });
  const breakdowns: Comparison["breakdowns"] = {};
  for (const split of Object.keys(trials[0].breakdowns)) {
    breakdowns[split] = [...new Set(trials.flatMap((trial) => trial.breakdowns[split]))]
      .map((figure) => ({
        figure,
        a: a.figure(figure),
        b: b.figure(figure),
        difference: a.figure(figure) - b.figure(figure),
      }))
      .filter(({ difference }) => difference !== 0)
      .sort((x, y) => Math.abs(y.difference) - Math.abs(x.difference));
  }
  const difference = a.side.mean - b.side.mean;
  const leader = difference > 0 === (trials[0].better === "higher") ? "a" : "b";
  return {
    ...terms,
    a: a.side,
    b: b.side,
    difference,
    ci95: intervalOf(a.resampled.map((mean, sample) => mean - b.resampled[sample])),
    better: canTellApart(a.resampled, b.resampled) ? leader : null,
    breakdowns,
  };
}
