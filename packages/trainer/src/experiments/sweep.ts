// A search over recipes. The best of many noisy trials is flattered by its luck, so the finalists
// are trained again on other seeds, and ranked on those alone.

import { createHash } from "node:crypto";
import { basename, join, resolve } from "node:path";
import { meanOf } from "@redoubt/runner";
import { findMetric, InputError, inField, type Metric, type Seed } from "@redoubt/sim-core";
import writeFileAtomic from "write-file-atomic";
import { jsonBytes } from "../output/result-folder.ts";
import type { RecipePatch } from "../recipe/plan.ts";
import type { Estimate } from "./interval.ts";
import { prepareSeeds, type SeedsResult, type Trainer, trainSeeds } from "./seeds.ts";
import type { Sweep } from "./sweep-file.ts";

export interface TrialResult {
  folder: string;
  varied: RecipePatch;
  /** The mean of its runs' best evaluations, by which finalists are chosen. None if any run diverged. */
  search?: number;
  /** For a finalist: over the final seeds, on their test episodes. */
  final?: Estimate;
  isFinalist?: boolean;
}

/** What `redoubt sweep --json` prints. */
export interface SweepResult {
  status: SeedsResult["status"];
  out: string;
  metric: Metric;
  seeds: Seed[];
  finalSeeds: Seed[];
  /** The best first. */
  trials: TrialResult[];
  /** On the finalists' test episodes. */
  baselines?: SeedsResult["baselines"];
}

/** Checks every trial, and writes nothing. Runs that are in the folder already go on, unless `force`. */
export async function prepareSweep(sweep: Sweep, out: string, force = false) {
  const { seeds, finalSeeds } = sweep;
  const metrics = new Map<string, Metric>();
  const trials = [];
  for (const { varied, recipe } of sweep.trials) {
    // By its values, so that a sweep can grow and keep the trials that it has.
    const values = JSON.stringify(Object.entries(varied).toSorted());
    const label = `trial-${createHash("sha256").update(values).digest("hex").slice(0, 8)}`;
    const flags = {
      ...recipe,
      name: `${recipe.name ?? basename(resolve(out))}-${label}`.slice(-100),
    };
    const folder = join(out, label);
    const prepare = (stage: string, on: Seed[]) =>
      inField(JSON.stringify(varied), "", () =>
        prepareSeeds(
          { out: join(folder, stage), flags, force, isWholeRecipe: true },
          on,
          !force && "if-begun",
        ),
      );
    const [{ side, start }] = (await prepare("search", seeds)).trainings;
    metrics.set(start.plan.recipe.keepBy, findMetric(side.metrics, start.plan.recipe.keepBy));
    trials.push({ folder, varied, prepare });
  }
  await trials[0].prepare("final", finalSeeds);
  const [metric, other] = metrics.values();
  if (other) throw new InputError('the trials have different metrics; give the recipe a "keepBy"');
  return { ...sweep, out, metric, trials };
}

export async function runSweep(
  { out, metric, trials, seeds, finalists, finalSeeds }: Awaited<ReturnType<typeof prepareSweep>>,
  trainer: Trainer,
  announce: (line: string) => void,
): Promise<SweepResult> {
  const results = new Map<TrialResult, (typeof trials)[number]>();
  let baselines: SeedsResult["baselines"];
  const sign = metric.better === "higher" ? -1 : 1;
  const loss = (value?: number) => (value === undefined ? Number.MAX_VALUE : sign * value);
  const ranked = () =>
    [...results.keys()].sort(
      (a, b) => loss(a.final?.mean) - loss(b.final?.mean) || loss(a.search) - loss(b.search),
    );
  function end(status: SweepResult["status"]): SweepResult {
    const result = { status, out, metric, seeds, finalSeeds, trials: ranked(), baselines };
    writeFileAtomic.sync(join(out, "ranking.json"), jsonBytes(result));
    return result;
  }

  for (const [index, trial] of trials.entries()) {
    const { folder, varied } = trial;
    announce(`Trial ${index + 1} of ${trials.length}: ${JSON.stringify(varied)}`);
    const prepared = await trial.prepare("search", seeds);
    // Scripts are played beside the finalists only.
    const { status, runs } = await trainSeeds(prepared, trainer, { isCompared: false });
    if (status === "interrupted") return end(status);
    const evaluations = runs.map(({ best }) => best?.evaluation as number);
    results.set(
      { folder, varied, search: status === "done" ? meanOf(evaluations) : undefined },
      trial,
    );
  }

  const chosen = ranked()
    .filter(({ search }) => search !== undefined)
    .slice(0, finalists);
  for (const [index, result] of chosen.entries()) {
    announce(`Finalist ${index + 1} of ${chosen.length}: ${JSON.stringify(result.varied)}`);
    const { prepare } = results.get(result) as (typeof trials)[number];
    const final = await trainSeeds(await prepare("final", finalSeeds), trainer);
    if (final.status === "interrupted") return end(final.status);
    Object.assign(result, { isFinalist: true, final: final.policy });
    baselines ??= final.baselines;
  }
  return end(chosen.some(({ final }) => final) ? "done" : "diverged");
}
