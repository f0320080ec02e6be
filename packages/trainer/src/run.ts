import { randomUUID } from "node:crypto";
import type { Match } from "@redoubt/arenas";
import { createEncoder, encoderFor } from "@redoubt/policy";
import { InputError, inField } from "@redoubt/sim-core";
import { ALGORITHMS } from "./algorithms.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { checkUnchanged, makePlan, openMatches, type Plan, type RecipePatch } from "./recipe.ts";
import { ResultFolder } from "./result-folder.ts";

export interface RunRequest {
  out: string;
  recipeFile?: string;
  /** Settings that win over the file's. */
  flags?: RecipePatch;
  resume?: boolean;
  force?: boolean;
}

/** A run that has passed every check. Nothing has been written yet. */
export interface Run {
  folder: ResultFolder;
  matches: Match[];
  start: Checkpoint;
  isResumed: boolean;
}

export async function prepareRun(request: RunRequest): Promise<Run> {
  const { out, recipeFile, flags = {}, resume = false, force = false } = request;
  if (resume && force) throw new InputError("give --resume or --force, not both");
  const folder = new ResultFolder(out);
  const resumed = resume ? folder.readCheckpoint() : undefined;
  const plan = makePlan(recipeFile, flags, resumed?.plan);
  if (resumed) checkUnchanged(resumed.plan, plan);
  else if (!force) folder.checkNew();

  const matches = await openMatches(plan);
  const start = resumed ? { ...resumed, plan } : firstCheckpoint(plan, matches[0]);
  for (const match of matches) {
    const { spec } = match.createBatch(1, plan.recipe.wrappers);
    inField(match.scenario.source, "", () => encoderFor(start.learner.policy, spec));
  }
  return { folder, matches, start, isResumed: resume };
}

function firstCheckpoint(plan: Plan, match: Match): Checkpoint {
  const { algorithm, network, wrappers } = plan.recipe;
  const encoder = createEncoder(network, match.createBatch(1, wrappers).spec);
  return {
    id: randomUUID(),
    plan,
    learner: ALGORITHMS[algorithm].firstLearner(plan, encoder),
    steps: 0,
    seconds: 0,
  };
}
