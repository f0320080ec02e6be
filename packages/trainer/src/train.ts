import { setImmediate } from "node:timers/promises";
import { NotANumberError, type TensorBackend } from "@redoubt/policy";
import { workerCount } from "@redoubt/runner";
import { findMetric, InputError } from "@redoubt/sim-core";
import type { Store, TrainingStatus } from "@redoubt/store";
import type { Learner } from "./algorithms/algorithm.ts";
import { ALGORITHMS } from "./algorithms/registry.ts";
import { type Comparison, compare, isBetter, validate } from "./evaluation.ts";
import type { Checkpoint } from "./output/checkpoint.ts";
import type { UpdateMetrics } from "./output/metrics.ts";
import type { PreparedTraining } from "./prepare.ts";
import { closeGames } from "./recipe/opponents.ts";

export interface TrainOptions {
  /** WASM by default. */
  backend?: TensorBackend;
  /** All cores by default. */
  workers?: number;
  /** Ends training after the update under way. */
  signal?: AbortSignal;
  /** Whether it ends by comparing the policy with scripts, as it does by default. */
  isCompared?: boolean;
  onStart?(setup: { backend: Learner["backend"]; workers: number; earlier: UpdateMetrics[] }): void;
  onUpdate?(row: UpdateMetrics, progress: { spent: number; best?: number }): void;
}

/** What `redoubt train --json` prints. */
export interface TrainingResult {
  status: Exclude<TrainingStatus, "running" | "failed">;
  out: string;
  backend: Learner["backend"];
  updates: number;
  steps: number;
  seconds: number;
  /** The policy in the bundle: its evaluation, and how many steps it was trained for. */
  best?: { evaluation: number; steps: number };
  /** Once training is done. */
  comparison?: Comparison;
}

const CHECKPOINT_SECONDS = 5;

export async function train(
  training: PreparedTraining,
  store: Store,
  options: TrainOptions = {},
): Promise<TrainingResult> {
  const { folder, games, side, start } = training;
  const { id, plan } = start;
  const started = performance.now();
  const resources = { backend: options.backend ?? "wasm", workers: workerCount(options.workers) };
  const meetsPolicy = games.some(
    ({ sparring }) => sparring && "policy" in sparring.bundle.manifest,
  );
  // A thread has one backend, and a policy bundle plays on WASM only.
  if (resources.backend === "native" && meetsPolicy)
    throw new InputError("the native backend cannot train against a policy; leave out --backend");
  await using _ = { [Symbol.asyncDispose]: () => closeGames(games) };
  await using learner = await ALGORITHMS[plan.recipe.algorithm].open(start, games, resources);
  const { backend, workers } = learner;

  using cleanUp = new DisposableStack();
  cleanUp.adopt(folder.lock(), (lock) => lock.release());
  if (training.isResumed) folder.clearResult();
  else folder.clear();
  folder.save(start, side);
  const { name } = folder.bundleOf(plan, side, start.learner.policy).manifest;
  const log = store.trainings.open(
    { id, name, arena: games[0].arena.name, side: side.name, backend, recipe: plan.recipe },
    start.learner.updates,
  );
  let outcome: TrainingStatus = "failed";
  cleanUp.defer(() => log.end(outcome));
  const writeFiles = folder.openMetrics(start);
  options.onStart?.({
    backend,
    workers,
    earlier: store.trainings.metricsOf(id) as UpdateMetrics[],
  });

  const { status, last } = await learn(training, learner, {
    ...options,
    clock: () => start.seconds + (performance.now() - started) / 1000,
    onUpdate(row, progress) {
      writeFiles(row);
      log.add(row);
      options.onUpdate?.(row, progress);
    },
  });
  folder.save(last, side);
  outcome = status;
  const { steps, seconds } = last;
  const best = last.best && { evaluation: last.best.evaluation, steps: last.best.steps };
  const { updates } = last.learner;
  const result: TrainingResult = {
    status,
    out: folder.path,
    backend,
    updates,
    steps,
    seconds,
    best,
  };
  if (status === "done" && last.best && options.isCompared !== false)
    result.comparison = await compare(training, last.best.policy, options.workers);
  if (status !== "interrupted") folder.saveResult(result);
  return result;
}

/** Updates until the budget is spent, and returns the last checkpoint that was sound. */
async function learn(
  training: PreparedTraining,
  learner: Learner,
  { clock, signal, workers, onUpdate }: TrainOptions & { clock(): number },
): Promise<{ status: TrainingResult["status"]; last: Checkpoint }> {
  const { recipe } = training.start.plan;
  let last = training.start;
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
      const { state, report } = await learner.update(last.learner, spentBy(last));
      let next = { ...last, learner: state, steps: last.steps + report.steps, seconds: clock() };
      const isLast = spentBy(next) === 1;

      let evaluation: number | undefined;
      if (isLast || state.updates % recipe.evaluateEvery === 0) {
        evaluation = await validate(training, state.policy, workers);
        reserve = clock() - next.seconds;
        next = { ...next, seconds: clock(), best: better(training, next, evaluation) };
      }
      const row = {
        ...report,
        update: state.updates,
        steps: next.steps,
        episodes: state.updates * recipe.episodesPerUpdate,
        seconds: next.seconds,
        evaluation,
        stepsPerSecond: Math.round(next.steps / next.seconds),
        memoryMb: Math.round(process.memoryUsage.rss() / 2 ** 20),
      };
      last = next;
      onUpdate?.(row, { spent: spentBy(last), best: last.best?.evaluation });
      if (isLast) break;
      if (evaluation !== undefined || clock() - savedAt > CHECKPOINT_SECONDS) {
        training.folder.save(last, training.side);
        savedAt = clock();
      }
    }
    return { status: "done", last };
  } catch (error) {
    if (error instanceof NotANumberError) return { status: "diverged", last };
    throw error;
  }
}

function better(
  { side }: PreparedTraining,
  { plan, best, learner, steps }: Checkpoint,
  evaluation: number,
) {
  const metric = findMetric(side.metrics, plan.recipe.keepBy);
  if (best && isBetter(metric, best.evaluation, evaluation)) return best;
  return { evaluation, steps, policy: learner.policy };
}
