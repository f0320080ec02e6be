import { existsSync } from "node:fs";
import {
  type Bundle,
  checkRun,
  locateBundle,
  readBundle,
  SubmissionError,
  shippedBundles,
} from "@redoubt/runner";
import { InputError, unknownName } from "@redoubt/sim-core";
import type { Store, StoredTrial } from "@redoubt/store";
import {
  type Contest,
  matchingTrials,
  runOf,
  type Terms,
  termsOf,
  termsOfStored,
} from "./boards.ts";
import { type PlayOptions, playAndStore } from "./evaluation.ts";
import { isScored } from "./ranking.ts";
import { openTrial, type TrialChoice } from "./trial.ts";

export const DEFAULT_COMPARISON_EPISODES = 1000;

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
  if (found.length === 1) return store.bundle(found[0].hash);
  if (found.length > 1) {
    const hashes = found.map(({ hash }) => hash.slice(0, 8)).join(", ");
    throw new InputError(
      `${found.length} stored bundles are called ${reference}; give one of their hashes: ${hashes}`,
    );
  }
  const known = new Set([...shippedBundles(), ...stored.slice(-20).map(({ name }) => name)]);
  throw new InputError(`${unknownName("bundle", reference, known)}, or a path or a stored hash`);
}

/** What bundles are looked at on: a trial that all have played, or opponents to play them against. */
export type Ground = StoredTrial | Contest;

/** The longest stored trial that all have played and that agrees with `choice`; or else `choice` itself. */
export async function findGround(
  store: Store,
  bundles: readonly Bundle[],
  choice: TrialChoice,
  options: PlayOptions,
  defaultEpisodes = DEFAULT_COMPARISON_EPISODES,
): Promise<Ground> {
  const [shared] = sharedTrials(store, bundles, choice);
  if (shared) return shared;
  const episodes = choice.episodes ?? defaultEpisodes;
  const trial = await openTrial({ ...choice, episodes }, bundles[0]);
  checkRun(trial, options);
  return { opponents: [{ trial, weight: 1 }], limits: {} };
}

/** Plays and stores those of the bundles' runs that are missing. */
export async function coverGround(
  store: Store,
  bundles: readonly Bundle[],
  ground: Ground,
  options: PlayOptions,
): Promise<Terms> {
  if ("id" in ground) return termsOfStored(ground);
  const { opponents } = ground;
  const limits = { ...ground.limits, ...options.limits };
  for (const { trial } of opponents) {
    for (const bundle of bundles) {
      if (isScored(runOf(store, store.findTrial(trial), bundle.hash))) continue;
      const outcome = await playAndStore(store, bundle, trial, { ...options, limits });
      if (outcome.status !== "ok")
        throw new SubmissionError(outcome.status, `${bundle.manifest.name}: ${outcome.message}`);
    }
  }
  return termsOf(ground);
}

function sharedTrials(
  store: Store,
  bundles: readonly Bundle[],
  choice: TrialChoice,
): StoredTrial[] {
  return matchingTrials(store, choice)
    .filter((trial) => bundles.every(({ hash }) => isScored(runOf(store, trial, hash))))
    .sort((a, b) => b.rulesVersion - a.rulesVersion || b.episodes - a.episodes || b.id - a.id);
}
