import { randomUUID } from "node:crypto";
import type { Match } from "@redoubt/arenas";
import { createEncoder, encoderFor, initialPerceptron, parameterCount } from "@redoubt/policy";
import { MAX_BUNDLE_BYTES } from "@redoubt/runner";
import { InputError, inField, Random, streamWords } from "@redoubt/sim-core";
import type { Checkpoint } from "./checkpoint.ts";
import { initialAdam } from "./ppo/adam.ts";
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

/** The checkpoint holds four numbers for each, and the folder must stay within a bundle's limit. */
const MAX_PARAMETERS = Math.floor(MAX_BUNDLE_BYTES / 26 / 1e6) * 1e6;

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
  const { network, hidden, wrappers, seed } = plan.recipe;
  const { inputs, choices } = createEncoder(network, match.createBatch(1, wrappers).spec);
  const sizes = [inputs, ...hidden, choices + 1];
  const parameters = parameterCount(sizes);
  if (parameters > MAX_PARAMETERS) {
    throw new InputError(
      `the network would have ${parameters} parameters, over the limit of ${MAX_PARAMETERS}; make "hidden" smaller`,
    );
  }
  const perceptron = initialPerceptron(sizes, new Random(streamWords(seed, 0, "weights", 1)));
  return {
    id: randomUUID(),
    plan,
    learner: { policy: { network, ...perceptron }, adam: initialAdam(parameters), updates: 0 },
    steps: 0,
    seconds: 0,
  };
}
