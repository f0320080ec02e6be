import { basename, resolve } from "node:path";
import { Game, opponentOf } from "@redoubt/arenas";
import {
  type Bundle,
  type Contestants,
  checkFit,
  checkMachine,
  evaluate,
  expectBuild,
  explainFailure,
  type Failure,
  failureOf,
  type Interval,
  locateBundle,
  type Machine,
  type Outcome,
  playerOf,
  type Run,
  readBundle,
  type Suite,
  suiteOf,
  workerCount,
} from "@redoubt/runner";
import {
  type Chunk,
  InputError,
  type Metric,
  messageOf,
  type Progress,
  type Seed,
} from "@redoubt/sim-core";
import type { Store } from "@redoubt/store";
import { chooseRun, type RunChoice } from "./choice.ts";
import { draftRun } from "./storing.ts";

export interface PlayOptions extends Machine {
  progress?: Progress;
  onGathered?(gathered: object): void;
}

/** Stores a run that `play` plays, whole or not at all. */
export async function storeRun(
  store: Store,
  { bundle, opponent }: Contestants,
  run: Run,
  play: (onChunk: (chunk: Chunk, figures: Float64Array) => void) => Promise<Outcome>,
): Promise<Outcome> {
  using draft = await draftRun(store, run, playerOf(bundle));
  const outcome = await play(draft.addChunk);
  store.exclusively(() => {
    store.bundles.save(bundle, draft.suites[0].side);
    if (opponent) store.bundles.save(opponent, draft.suites[1].side);
    store.trials.saveScenario(run.match.scenario);
    draft.commit(outcome);
  });
  return outcome;
}

/** Plays a bundle with this machine to itself, and stores the run. */
export async function playAndStore(
  store: Store,
  { bundle, opponent }: Contestants,
  run: Run,
  { progress, ...machine }: PlayOptions,
): Promise<Outcome> {
  const { match, episodes } = run;
  const title = `${bundle.manifest.name} on ${match.scenario.name}, ${opponentOf(match)}`;
  using bar = progress?.(title, episodes);
  return await storeRun(store, { bundle, opponent }, run, (addChunk) =>
    evaluate(bundle, run, {
      ...machine,
      opponent,
      onChunk(chunk, figures) {
        addChunk(chunk, figures);
        bar?.advance(chunk.count);
      },
    }),
  );
}

/** A bundle and its run, or the reason why it cannot be played. */
export type Candidate = { name: string; run: Run; suite: Suite } & (
  | Contestants
  | { refusal: Failure }
);

function checkOpponent(opponent: Bundle, machine: Machine): void {
  try {
    checkMachine(opponent, machine);
  } catch (error) {
    throw new InputError(`the opponent ${opponent.manifest.name}: ${messageOf(error)}`);
  }
}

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
    let verdict: Contestants | { refusal: Failure };
    try {
      bundle = await readBundle(path, options.leaveOut);
      expectBuild(bundle);
      const { opponent, ...chosen } = await chooseRun(
        { ...choice, leaveOut: options.leaveOut },
        bundle,
      );
      run = chosen.run;
      checkFit(bundle, await Game.of(run.match));
      checkMachine(bundle, options);
      if (opponent) checkOpponent(opponent, options);
      verdict = { bundle, opponent };
    } catch (error) {
      verdict = { refusal: failureOf(error) };
      run ??= (
        await chooseRun({
          ...choice,
          red: bundle || choice.blue ? undefined : choice.red,
          blue: undefined,
        })
      ).run;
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
      /** Ratios of figures. One is null if its divisor is 0. */
      measures?: { name: string; title: string; value: number | null }[];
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
  if (outcome.status !== "ok") {
    const { status, isOpponents } = outcome;
    return { ...head, status, episodes, message: explainFailure(outcome), isOpponents, ...tail };
  }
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
    measures: spec.measures?.map(({ name, title, of, per }) => ({
      name,
      title,
      value: figures[per] > 0 ? figures[of] / figures[per] : null,
    })),
    metrics,
  };
}
