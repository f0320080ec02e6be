import { basename, resolve } from "node:path";
import {
  type Bundle,
  checkFit,
  checkMachine,
  checkRun,
  evaluate,
  type Failure,
  failureOf,
  type Interval,
  locateBundle,
  type Outcome,
  type RunOptions,
  readBundle,
  type Trial,
} from "@redoubt/runner";
import type { Metric, Seed } from "@redoubt/sim-core";
import type { Store } from "@redoubt/store";
import { defaultScenarioFor, openTrial, type TrialChoice } from "./trial.ts";

export interface Progress {
  begin(label: string, episodes: number): void;
  advance(episodes: number): void;
  end(): void;
}

export interface PlayOptions extends Omit<RunOptions, "onChunk"> {
  progress?: Progress;
}

/** Plays a bundle and stores the run, whole or not at all. */
export async function playAndStore(
  store: Store,
  bundle: Bundle,
  trial: Trial,
  options: PlayOptions,
): Promise<Outcome> {
  const { progress } = options;
  using draft = store.draftRun(bundle, trial);
  progress?.begin(
    `${bundle.manifest.name} on ${trial.match.scenario.name}, ${trial.match.opponent.name}`,
    trial.episodes,
  );
  try {
    const outcome = await evaluate(bundle, trial, {
      ...options,
      onChunk(chunk, figures, names) {
        draft.addChunk(chunk, figures, names);
        progress?.advance(chunk.count);
      },
    });
    draft.commit(outcome);
    return outcome;
  } finally {
    progress?.end();
  }
}

/** A bundle and its trial, or the reason why it cannot be played. */
export type Plan = { name: string; trial: Trial } & ({ bundle: Bundle } | { refusal: Failure });

/** Reads and checks everything first, so that bad input stops the command before anything is stored. */
export async function planRuns(
  references: readonly string[],
  choice: TrialChoice,
  options: PlayOptions & { leaveOut?: string[] },
): Promise<Plan[]> {
  const trials = new Map<string, Trial>();
  const trialFor = async (bundle?: Bundle) => {
    const scenario = choice.scenario ?? defaultScenarioFor(bundle);
    const trial = trials.get(scenario) ?? (await openTrial(choice, bundle));
    checkRun(trial, options);
    trials.set(scenario, trial);
    return trial;
  };
  const plans: Plan[] = [];
  for (const path of references.map(locateBundle)) {
    let bundle: Bundle | undefined;
    try {
      bundle = await readBundle(path, options.leaveOut);
      const trial = await trialFor(bundle);
      checkFit(bundle, trial.match);
      checkMachine(bundle, options);
      plans.push({ name: bundle.manifest.name, trial, bundle });
    } catch (error) {
      const refusal = failureOf(error);
      plans.push({
        name: bundle?.manifest.name ?? basename(resolve(path)),
        trial: await trialFor(bundle),
        refusal,
      });
    }
  }
  return plans;
}

/** What `redoubt evaluate --json` prints for one bundle. */
export type Result = {
  submission: string;
  scenario: string;
  red: string;
  seed: Seed;
  episodes: number;
  /** The bundle's content hash. */
  bundle?: string;
  seconds?: number;
  log?: string;
  trusted?: true;
} & (
  | Failure
  | {
      status: "ok";
      mean: number;
      stdev: number;
      ci95: Interval;
      scores: number[];
      figures: Record<string, number>;
      /** Sets of figures that each sum to the score. */
      breakdowns: Record<string, string[]>;
      /** The figures that rank it. `scores` and `mean` are of the first. */
      metrics: Metric[];
    }
);

export function resultOf(plan: Plan, outcome: Outcome | Failure): Result {
  const { match, seed, episodes } = plan.trial;
  const head = {
    submission: plan.name,
    scenario: match.scenario.name,
    red: match.opponent.name,
    seed,
  };
  const tail = {
    ...("bundle" in plan && { bundle: plan.bundle.hash }),
    ...("seconds" in outcome && { seconds: outcome.seconds }),
    ...("log" in outcome && outcome.log !== "" && { log: outcome.log }),
    ...("isTrusted" in outcome && outcome.isTrusted && { trusted: true as const }),
  };
  if (outcome.status !== "ok")
    return { ...head, status: outcome.status, episodes, message: outcome.message, ...tail };
  const { status, mean, stdev, ci95, scores, figures, spec } = outcome;
  return {
    ...head,
    status,
    episodes,
    mean,
    stdev,
    ci95,
    ...tail,
    scores: [...scores],
    figures,
    breakdowns: spec.breakdowns,
    metrics: match.metrics,
  };
}
