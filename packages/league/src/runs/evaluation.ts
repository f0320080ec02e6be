import { basename, resolve } from "node:path";
import { Game } from "@redoubt/arenas";
import {
  type Bundle,
  checkFit,
  checkMachine,
  evaluate,
  expectBuild,
  type Failure,
  failureOf,
  type Interval,
  locateBundle,
  type Machine,
  type Outcome,
  type Run,
  readBundle,
  type Suite,
  suiteOf,
  workerCount,
} from "@redoubt/runner";
import type { Metric, Progress, Seed } from "@redoubt/sim-core";
import type { Store } from "@redoubt/store";
import { isSettled } from "../competitions/stages.ts";
import { chooseRun, type RunChoice } from "./choice.ts";

export interface PlayOptions extends Machine {
  progress?: Progress;
  onGathered?(gathered: object): void;
}

/** Plays a bundle and stores the run, whole or not at all. What a finished competition stands on is kept. */
export async function playAndStore(
  store: Store,
  bundle: Bundle,
  run: Run,
  { progress, ...machine }: PlayOptions,
): Promise<Outcome> {
  const suite = await suiteOf([run]);
  const [{ scenario, red }] = suite.opponents;
  using draft = store.runs.draft(suite);
  using bar = progress?.(`${bundle.manifest.name} on ${scenario}, ${red}`, run.episodes);
  const outcome = await evaluate(bundle, run, {
    ...machine,
    onChunk(chunk, figures, names) {
      draft.addChunk(chunk, figures, names);
      bar?.advance(chunk.count);
    },
  });
  store.exclusively(() => {
    if (isSettled(store, suite, bundle.hash)) return;
    store.bundles.save(bundle, suite.side);
    store.trials.saveScenario(run.match.scenario);
    draft.commit(bundle.hash, outcome);
  });
  return outcome;
}

/** A bundle and its run, or the reason why it cannot be played. */
export type Candidate = { name: string; run: Run; suite: Suite } & (
  | { bundle: Bundle }
  | { refusal: Failure }
);

/** Reads and checks everything first, so that bad input stops the command before anything is stored. */
export async function readCandidates(
  references: readonly string[],
  choice: RunChoice,
  options: Machine & { leaveOut?: string[] },
): Promise<Candidate[]> {
  workerCount(options.workers);
  const candidates: Candidate[] = [];
  for (const path of references.map(locateBundle)) {
    let bundle: Bundle | undefined;
    let run: Run | undefined;
    let verdict: { bundle: Bundle } | { refusal: Failure };
    try {
      bundle = await readBundle(path, options.leaveOut);
      expectBuild(bundle);
      run = await chooseRun(choice, bundle);
      checkFit(bundle, await Game.of(run.match));
      checkMachine(bundle, options);
      verdict = { bundle };
    } catch (error) {
      verdict = { refusal: failureOf(error) };
      run ??= await chooseRun({ ...choice, red: bundle ? undefined : choice.red });
    }
    const name = bundle?.manifest.name ?? basename(resolve(path));
    candidates.push({ name, run, suite: await suiteOf([run]), ...verdict });
  }
  return candidates;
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
  /** What `--out` wrote of the run's harvest, in its arena's own words. */
  finds?: object;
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
      metrics: readonly Metric[];
    }
);

export function resultOf(candidate: Candidate, outcome: Outcome | Failure): Result {
  const { seed, episodes, opponents, metrics } = candidate.suite;
  const [{ scenario, red }] = opponents;
  const head = { submission: candidate.name, scenario, red, seed };
  const tail = {
    ...("bundle" in candidate && { bundle: candidate.bundle.hash }),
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
    metrics,
  };
}
