import { randomUUID } from "node:crypto";
import type { Game } from "@redoubt/arenas";
import { encoderFor, findEncoding } from "@redoubt/policy";
import { checkFit } from "@redoubt/runner";
import { InputError, inField, type Side } from "@redoubt/sim-core";
import { ALGORITHMS } from "./algorithms/registry.ts";
import type { Checkpoint } from "./output/checkpoint.ts";
import { ResultFolder } from "./output/result-folder.ts";
import type { TrainingGame } from "./recipe/opponents.ts";
import {
  CHOICE_KEYS,
  checkUnchanged,
  makePlan,
  openGames,
  type RecipePatch,
  type TrainingPlan,
} from "./recipe/plan.ts";
import { networkOf, readStartingBundle } from "./recipe/starting-bundle.ts";

export interface TrainingRequest {
  out: string;
  recipeFile?: string;
  /** Settings that win over the file's. */
  flags?: RecipePatch;
  /** If so, what a resumed run is not given takes its default, and not the value that it had. */
  isWholeRecipe?: boolean;
  resume?: boolean;
  force?: boolean;
  machine?: TrainingPlan["machine"];
}

/** Training that has passed every check. Nothing has been written yet. */
export interface PreparedTraining {
  folder: ResultFolder;
  games: TrainingGame[];
  side: Side;
  start: Checkpoint;
  isResumed: boolean;
  /** Whether it is resumed with the budget and the names that it had. */
  isUnchanged: boolean;
}

export async function prepareTraining(request: TrainingRequest): Promise<PreparedTraining> {
  const { out, recipeFile, flags = {}, resume = false, force = false } = request;
  if (resume && force) throw new InputError("give --resume or --force, not both");
  const folder = new ResultFolder(out);
  const resumed = resume ? folder.readCheckpoint() : undefined;
  const plan = await makePlan(recipeFile, flags, request.isWholeRecipe ? undefined : resumed?.plan);
  plan.machine = request.machine;
  if (resumed) checkUnchanged(resumed.plan, plan);
  else if (!force) folder.checkNew();

  const games = await openGames(plan);
  const [{ side }] = games;
  const start = resumed
    ? { ...resumed, plan }
    : await fromBundle(firstCheckpoint(plan, games[0]), games[0]);
  for (const game of games) {
    const spec = game.scoredSpec(plan.recipe.wrappers);
    inField(game.match.scenario.source, "", () => encoderFor(start.learner.policy, side, spec));
  }
  const isUnchanged = CHOICE_KEYS.every((key) => resumed?.plan.recipe[key] === plan.recipe[key]);
  return { folder, games, side, start, isResumed: resume, isUnchanged };
}

export function firstCheckpoint(plan: TrainingPlan, game: Game): Checkpoint {
  const { algorithm, network, wrappers } = plan.recipe;
  const spec = game.scoredSpec(wrappers);
  const encoder = findEncoding(game.side, network).createEncoder(spec);
  if (plan.recipe.reward === "progress" && !encoder.hasProgress)
    throw new InputError(`${network} has no measure of progress; use the reward "own" or "team"`);
  const learner = ALGORITHMS[algorithm].initialState(plan.recipe, encoder);
  return { id: randomUUID(), plan, learner, steps: 0, seconds: 0 };
}

/** Checks the bundle that the recipe starts from, and takes its weights unless it is to be imitated. */
async function fromBundle(first: Checkpoint, game: Game): Promise<Checkpoint> {
  const { recipe } = first.plan;
  const bundle = await readStartingBundle(recipe);
  if (bundle === undefined) {
    if (recipe.imitationUpdates > 0) throw new InputError('give "from": the bundle to imitate');
    return first;
  }
  inField("from", "", () => checkFit(bundle, game));
  const { name } = bundle.manifest;
  if (recipe.imitationUpdates > 0) {
    const { agents } = game.scoredSpec(recipe.wrappers);
    if (agents.every(({ action }) => action.type === "discrete")) return first;
    throw new InputError(`${name} cannot be imitated, since its actions have several parts`);
  }
  const policy = await networkOf(bundle);
  const shapeOf = (each: object = {}) =>
    JSON.stringify({ ...each, hasValues: "exploration" in each }, [
      "network",
      "sizes",
      "memory",
      "pooling",
      "hasValues",
    ]);
  if (policy === undefined || shapeOf(policy) !== shapeOf(first.learner.policy)) {
    throw new InputError(
      `${name} has no weights that fit this recipe and scenario; PPO can imitate it, with --imitation-updates`,
    );
  }
  const { parameters } = policy;
  const learner = { ...first.learner, policy: { ...first.learner.policy, parameters } };
  return { ...first, learner: { ...learner, ...("target" in learner && { target: parameters }) } };
}
