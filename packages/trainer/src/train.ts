import { setImmediate } from "node:timers/promises";
import { type Backend, NotANumberError } from "@redoubt/policy";
import { evaluate, MAX_LIMIT, meanOf, runOf, workerCount } from "@redoubt/runner";
import { findMetric, seedText } from "@redoubt/sim-core";
import type { Lock, Store, TrainingStatus } from "@redoubt/store";
import type { Session } from "./algorithm.ts";
import { ALGORITHMS } from "./algorithms.ts";
import type { Checkpoint } from "./checkpoint.ts";
import type { Metrics } from "./metrics.ts";
import type { Run } from "./run.ts";

export interface TrainOptions {
  /** The native one if it loads, by default. */
  backend?: Backend;
  /** All cores by default. */
  workers?: number;
  /** Ends the run after the update under way. */
  signal?: AbortSignal;
  onStart?(setup: { backend: Session["backend"]; workers: number; earlier: Metrics[] }): void;
  onUpdate?(row: Metrics, progress: { spent: number; best?: number }): void;
}

/** What `redoubt train --json` prints. */
export interface Trained {
  status: Exclude<TrainingStatus, "running" | "failed">;
  out: string;
  backend: Session["backend"];
  updates: number;
  steps: number;
  seconds: number;
  /** The policy in the bundle: its evaluation, and how many steps it was trained for. */
  best?: { evaluation: number; steps: number };
}

const CHECKPOINT_SECONDS = 5;

export async function train(run: Run, store: Store, options: TrainOptions = {}): Promise<Trained> {
  const { folder, start } = run;
  const workers = workerCount(options.workers);
  const started = performance.now();
  const session = await ALGORITHMS[start.plan.recipe.algorithm].open(start.plan, run.games, {
    backend: options.backend,
    workers,
  });
  let lock: Lock | undefined;
  try {
    lock = folder.lock();
    if (!run.isResumed) folder.clear();
    folder.save(start, run.games[0].side);
    const { name } = folder.bundleOf(start.plan, run.games[0].side, start.learner.policy).manifest;
    const log = store.trainings.open(
      { id: start.id, name, backend: session.backend, recipe: start.plan.recipe },
      start.learner.updates,
    );
    const writeFiles = folder.openMetrics(start);
    options.onStart?.({
      backend: session.backend,
      workers: session.workers,
      earlier: store.trainings.metricsOf(start.id) as Metrics[],
    });

    let outcome: TrainingStatus = "failed";
    try {
      const { status, last } = await learn(run, session, {
        ...options,
        clock: () => start.seconds + (performance.now() - started) / 1000,
        onUpdate(row, progress) {
          writeFiles(row);
          log.add(row);
          options.onUpdate?.(row, progress);
        },
      });
      folder.save(last, run.games[0].side);
      outcome = status;
      const { learner, steps, seconds, best } = last;
      return {
        status,
        out: folder.path,
        backend: session.backend,
        updates: learner.updates,
        steps,
        seconds,
        best: best && { evaluation: best.evaluation, steps: best.steps },
      };
    } finally {
      log.end(outcome);
    }
  } finally {
    lock?.release();
    await session.close();
  }
}

/** Updates until the budget is spent, and returns the last checkpoint that was sound. */
async function learn(
  run: Run,
  session: Session,
  { clock, signal, workers, onUpdate }: TrainOptions & { clock(): number },
): Promise<{ status: Trained["status"]; last: Checkpoint }> {
  const { recipe } = run.start.plan;
  let last = run.start;
  let savedAt = clock();
  // Leaves time for the last evaluation, by how long the one before took.
  let reserve = 0;
  const spentBy = ({ steps, seconds }: Checkpoint) =>
    Math.min(
      1,
      recipe.minutes ? (seconds + reserve) / (60 * recipe.minutes) : steps / (recipe.steps ?? 1),
    );

  try {
    while (spentBy(last) < 1) {
      // An update on this thread never waits, and a signal is heard only between tasks.
      await setImmediate();
      if (signal?.aborted) return { status: "interrupted", last };
      const { learner, report } = await session.update(last.learner, spentBy(last));
      let next = { ...last, learner, steps: last.steps + report.steps, seconds: clock() };
      const isLast = spentBy(next) === 1;

      let evaluation: number | undefined;
      if (isLast || learner.updates % recipe.evaluateEvery === 0) {
        evaluation = await evaluatePolicy(run, next, workers);
        reserve = clock() - next.seconds;
        next = { ...next, seconds: clock(), best: better(run, next, evaluation) };
      }
      const row = {
        ...report,
        update: learner.updates,
        steps: next.steps,
        episodes: learner.updates * recipe.episodesPerUpdate,
        seconds: next.seconds,
        evaluation,
        stepsPerSecond: Math.round(next.steps / next.seconds),
        memoryMb: Math.round(process.memoryUsage.rss() / 2 ** 20),
      };
      last = next;
      onUpdate?.(row, { spent: spentBy(last), best: last.best?.evaluation });
      if (isLast) break;
      if (evaluation !== undefined || clock() - savedAt > CHECKPOINT_SECONDS) {
        run.folder.save(last, run.games[0].side);
        savedAt = clock();
      }
    }
    return { status: "done", last };
  } catch (error) {
    if (error instanceof NotANumberError) return { status: "diverged", last };
    throw error;
  }
}

/** Scores the policy as `redoubt evaluate` would, always on the same episodes, which it never trains on. */
async function evaluatePolicy(
  { folder, games }: Run,
  { plan, learner }: Checkpoint,
  workers?: number,
): Promise<number> {
  const bundle = folder.bundleOf(plan, games[0].side, learner.policy);
  const seed = `validation ${seedText(plan.recipe.seed)}`;
  const episodes = Math.ceil(plan.recipe.evaluationEpisodes / games.length);
  const means: number[] = [];
  for (const game of games) {
    const run = runOf(game.match, seed, episodes, { cpuSeconds: MAX_LIMIT });
    const outcome = await evaluate(bundle, run, { workers });
    // It fits and has no time limit, so only its numbers can be at fault.
    if (outcome.status !== "ok") throw new NotANumberError(outcome.message);
    means.push(outcome.figures[plan.recipe.keepBy]);
  }
  return meanOf(means);
}

function better({ games }: Run, { plan, best, learner, steps }: Checkpoint, evaluation: number) {
  const sign = findMetric(games[0].side.metrics, plan.recipe.keepBy).better === "higher" ? 1 : -1;
  const isBest = best === undefined || sign * evaluation >= sign * best.evaluation;
  return isBest ? { evaluation, steps, policy: learner.policy } : best;
}
