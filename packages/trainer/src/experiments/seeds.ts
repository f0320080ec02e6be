// One recipe, trained once for each of several seeds.

import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { InputError, type Metric, readJsonFile, type Seed, seedText } from "@redoubt/sim-core";
import writeFileAtomic from "write-file-atomic";
import type { Comparison } from "../evaluation.ts";
import { jsonBytes, ResultFolder } from "../output/result-folder.ts";
import { type PreparedTraining, prepareTraining, type TrainingRequest } from "../prepare.ts";
import { readRecipe } from "../recipe/plan.ts";
import type { TrainingResult, TrainOptions } from "../train.ts";
import { type Estimate, estimateOf } from "./interval.ts";

const SUMMARY = "summary.json";

/** Runs `train`, with whatever shows its progress. */
export type Trainer = (
  training: PreparedTraining,
  options: Pick<TrainOptions, "isCompared">,
) => Promise<TrainingResult>;

/** What `redoubt train --json` prints for several seeds. The estimates are of `metric`, on the test episodes. */
export interface SeedsResult {
  /** `done` only if every run is. Otherwise there are no estimates, which would leave out the worst. */
  status: TrainingResult["status"];
  out: string;
  seeds: Seed[];
  runs: TrainingResult[];
  metric?: Metric;
  policy?: Estimate;
  baselines?: ({ name: string } & Estimate)[];
}

/** The seeds, if the flags, the recipe or the folder that is resumed give a list of them. */
export function listedSeeds({
  out,
  recipeFile,
  flags,
  resume,
}: TrainingRequest): Seed[] | undefined {
  if (flags?.seed !== undefined) return undefined;
  const summary = join(out, SUMMARY);
  const earlier = () =>
    resume && !new ResultFolder(out).hasCheckpoint() && existsSync(summary)
      ? (readJsonFile(summary) as SeedsResult).seeds
      : undefined;
  return (recipeFile === undefined ? undefined : readRecipe(recipeFile).seeds) ?? earlier();
}

/** Checks every run, and writes nothing. Where `resume` is `if-begun`, a missing run is a new one. */
export async function prepareSeeds(
  request: TrainingRequest,
  seeds: Seed[],
  resume: boolean | "if-begun" = request.resume ?? false,
) {
  const { out, flags, recipeFile } = request;
  const names = seeds.map((seed) => `seed-${encodeURIComponent(seedText(seed))}`);
  if (new Set(names.map((name) => name.toLowerCase())).size < seeds.length)
    throw new InputError(`the seeds ${seeds.join(", ")} are not all different`);
  const named =
    flags?.name ?? (recipeFile === undefined ? undefined : readRecipe(recipeFile).patch.name);
  const stem = named ?? basename(resolve(new ResultFolder(out).path));
  const trainings: PreparedTraining[] = [];
  for (const [index, seed] of seeds.entries()) {
    const folder = new ResultFolder(join(out, names[index]));
    const isResumed = resume === "if-begun" ? folder.hasCheckpoint() : resume;
    const keepsName = isResumed && named === undefined && recipeFile === undefined;
    const name = keepsName ? undefined : `${stem}-${names[index]}`.slice(-100);
    const own = { ...flags, seed, ...(name && { name }) };
    trainings.push(
      await prepareTraining({ ...request, out: folder.path, flags: own, resume: isResumed }),
    );
  }
  return { out, seeds, trainings };
}

export async function trainSeeds(
  { out, seeds, trainings }: Awaited<ReturnType<typeof prepareSeeds>>,
  trainer: Trainer,
  { isCompared = true } = {},
): Promise<SeedsResult> {
  const save = (result: SeedsResult) => {
    writeFileAtomic.sync(join(out, SUMMARY), jsonBytes(result));
    return result;
  };
  // From here on, each can be resumed with no settings given.
  for (const { folder, start, side, isResumed, isUnchanged } of trainings) {
    if (isUnchanged) continue;
    using cleanUp = new DisposableStack();
    cleanUp.adopt(folder.lock(), (lock) => lock.release());
    if (isResumed) folder.clearResult();
    else folder.clear();
    folder.save(start, side);
  }
  const runs: TrainingResult[] = [];
  save({ status: "interrupted", out, seeds, runs });
  for (const training of trainings) {
    const { folder } = training;
    const earlier = folder.readResult() as TrainingResult | undefined;
    const run = earlier
      ? { ...earlier, out: folder.path }
      : await trainer(training, { isCompared });
    runs.push(run);
    if (run.status === "interrupted") return save({ status: run.status, out, seeds, runs });
  }
  if (runs.some(({ status }) => status !== "done"))
    return save({ status: "diverged", out, seeds, runs });
  const estimates =
    isCompared && estimatesOf(runs.map(({ comparison }) => comparison as Comparison));
  return save({ status: "done", out, seeds, runs, ...estimates });
}

function estimatesOf(all: readonly Comparison[]) {
  const [metric] = all[0].metrics;
  const baselines = all[0].baselines.flatMap(({ name }, index) => {
    const means = all.flatMap((each) => each.baselines[index].means?.[metric.figure] ?? []);
    return means.length === all.length ? { name, ...estimateOf(means) } : [];
  });
  return { metric, policy: estimateOf(all.map(({ policy }) => policy[metric.figure])), baselines };
}
