import {
  canTellApart,
  type FailureStatus,
  hasInterval,
  type Interval,
  intervalOf,
  isChallenge,
  RESAMPLES,
  type Suite,
} from "@redoubt/runner";
import type { Metric } from "@redoubt/sim-core";
import type { RunStatus, StoredBundle, StoredRun, StoredScore } from "@redoubt/store";

interface Identity {
  submission: string;
  team: string;
  technique: string;
  bundle: string;
  /** Some run of it was played outside the sandbox. */
  trusted: boolean;
  /** A challenge submission, whose five agents share all that they see. */
  challenge?: true;
}

export interface Ranked extends Identity {
  status: "ok";
  rank: number;
  /** The highest place that it cannot be told apart from, or its own if there is none. */
  tiedWith: number;
  mean: number;
  /** Null when it is a mean over several opponents. */
  stdev: number | null;
  ci95: Interval;
  /** Its mean against each opponent. Null against one that has failed. */
  means: (number | null)[];
  /** If it has several opponents, the one against which it did worst, by its place among them. */
  worst?: { opponent: number; mean: number; ci95: Interval };
  /** Its mean by each of the other metrics. */
  others: Record<string, number>;
  /** For each metric that is a time to some event, the share of episodes in which it came. */
  reached?: Record<string, number>;
}

export interface Unranked extends Identity {
  status: FailureStatus | "missing";
  rank: null;
  message: string;
  /** Why it waits, if that is more than its turn. */
  obstacle?: string;
}

export type Standing = Ranked | Unranked;

/** One bundle's runs: one for each opponent, if it has been played. */
export interface Contender {
  bundle: StoredBundle;
  runs: (StoredRun | undefined)[];
  objection?: Pick<Unranked, "status" | "message">;
}

/** The weighted mean of runs on the same seed and episodes, and its resampled values. */
export function combine(runs: readonly StoredScore[], weights: readonly number[]) {
  const resampled = new Float64Array(RESAMPLES);
  let mean = 0;
  for (const [index, { mean: runMean, resampledMeans }] of runs.entries()) {
    const weight = weights[index];
    mean += weight * runMean;
    for (let sample = 0; sample < RESAMPLES; sample++)
      resampled[sample] += weight * resampledMeans[sample];
  }
  return { mean, resampled };
}

export function meanFigure(
  runs: readonly StoredScore[],
  weights: readonly number[],
  figure: string,
): number {
  return runs.reduce((sum, run, index) => sum + weights[index] * (run.figures[figure] ?? 0), 0);
}

export function isScored(run: StoredRun | undefined): run is StoredRun & StoredScore {
  return run?.status === "ok";
}

export function reachedShares(
  metrics: readonly Metric[],
  meanOf: (figure: string) => number,
): Pick<Ranked, "reached"> {
  const shares = metrics.flatMap(({ figure, reachedIf }) =>
    reachedIf ? [[figure, meanOf(reachedIf)]] : [],
  );
  return shares.length > 0 ? { reached: Object.fromEntries(shares) } : {};
}

/** Whether the run is a failure of the bundle's own, and not its opponent's. */
export const isOwnFailure = (run?: Pick<RunStatus, "status" | "byOpponent">) =>
  run !== undefined && run.status !== "ok" && !run.byOpponent;

/** The suite without the opponents that have failed. */
export const counting = (suite: Suite): Suite => ({
  ...suite,
  opponents: suite.opponents.filter(({ weight }) => weight > 0),
});

/** By the first metric: the best first, last the bundles with a failed or missing run. Equal means share a rank. */
export function rank(
  contenders: readonly Contender[],
  allWeights: readonly number[],
  { metrics, episodes }: Pick<Suite, "metrics" | "episodes">,
): Standing[] {
  const [{ better }, ...others] = metrics;
  const counted = [...allWeights.keys()].filter((opponent) => allWeights[opponent] > 0);
  const weights = counted.map((opponent) => allWeights[opponent]);
  const sign = better === "higher" ? 1 : -1;
  const scored = [];
  const unranked: Unranked[] = [];
  for (const { bundle, runs: all, objection } of contenders) {
    const runs = counted.map((opponent) => all[opponent]);
    const failure = all.find(isOwnFailure);
    const { name: submission, team, technique, hash } = bundle;
    const identity = {
      submission,
      team,
      technique,
      bundle: hash,
      trusted: runs.some((run) => run?.isTrusted),
      ...(isChallenge(bundle) && { challenge: true as const }),
    };
    if (objection === undefined && !failure && runs.length > 0 && runs.every(isScored))
      scored.push({ identity, runs, ...combine(runs, weights) });
    else
      unranked.push({
        rank: null,
        ...identity,
        ...(objection ?? whyUnranked(bundle, failure ? [failure] : runs)),
      });
  }
  scored.sort((a, b) => sign * (b.mean - a.mean));

  const ranked: Ranked[] = [];
  let top = 0;
  for (const [place, { identity, runs, mean, resampled }] of scored.entries()) {
    // A copy of the entry above reaches as far as that one does.
    const isCopy = scored[place - 1]?.resampled.every(
      (value, sample) => value === resampled[sample],
    );
    if (!isCopy && hasInterval(episodes)) top = place;
    while (top > 0 && !canTellApart(scored[top - 1].resampled, resampled)) top--;
    const rank = ranked.at(-1)?.mean === mean ? ranked[place - 1].rank : place + 1;
    const worst = runs.reduce((least, run) => (sign * run.mean < sign * least.mean ? run : least));
    ranked.push({
      rank,
      tiedWith: top === place ? rank : ranked[top].rank,
      ...identity,
      status: "ok",
      mean,
      stdev: runs.length === 1 ? runs[0].stdev : null,
      ci95: intervalOf(resampled),
      means: allWeights.map((_, opponent) => runs[counted.indexOf(opponent)]?.mean ?? null),
      ...(allWeights.length > 1 && {
        worst: {
          opponent: counted[runs.indexOf(worst)],
          mean: worst.mean,
          ci95: intervalOf(worst.resampledMeans),
        },
      }),
      others: Object.fromEntries(
        others.map(({ figure }) => [figure, meanFigure(runs, weights, figure)]),
      ),
      ...reachedShares(metrics, (figure) => meanFigure(runs, weights, figure)),
    });
  }
  return [...ranked, ...unranked];
}

function whyUnranked(
  { obstacle }: StoredBundle,
  runs: Contender["runs"],
): Pick<Unranked, "status" | "message" | "obstacle"> {
  for (const run of runs)
    if (run && run.status !== "ok") return { status: run.status, message: run.message };
  if (runs.length === 0) return { status: "missing", message: "every opponent has failed" };
  const missing = runs.filter((run) => run === undefined).length;
  const message = `${missing} of its ${runs.length} runs not played`;
  return obstacle
    ? { status: "missing", message: `${message}: ${obstacle}`, obstacle }
    : { status: "missing", message: `${message}; use --run` };
}
