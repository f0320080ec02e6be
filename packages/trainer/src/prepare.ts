import { randomUUID } from "node:crypto";
import type { Game } from "@redoubt/arenas";
import { encoderFor, findEncoding } from "@redoubt/policy";
import { InputError, inField, type Side } from "@redoubt/sim-core";
import { ALGORITHMS } from "./algorithms/registry.ts";
import type { Checkpoint } from "./output/checkpoint.ts";
import { ResultFolder } from "./output/result-folder.ts";
import {
  checkUnchanged,
  makePlan,
  openGames,
  type RecipePatch,
  type TrainingPlan,
} from "./recipe/plan.ts";

export interface TrainingRequest {
  out: string;
  recipeFile?: string;
  /** Settings that win over the file's. */
  flags?: RecipePatch;
  resume?: boolean;
  force?: boolean;
}

/** Training that has passed every check. Nothing has been written yet. */
export interface PreparedTraining {
  folder: ResultFolder;
  games: Game[];
  side: Side;
  start: Checkpoint;
  isResumed: boolean;
}

export async function prepareTraining(request: TrainingRequest): Promise<PreparedTraining> {
  const { out, recipeFile, flags = {}, resume = false, force = false } = request;
  if (resume && force) throw new InputError("give --resume or --force, not both");
  const folder = new ResultFolder(out);
  const resumed = resume ? folder.readCheckpoint() : undefined;
  const plan = await makePlan(recipeFile, flags, resumed?.plan);
  if (resumed) checkUnchanged(resumed.plan, plan);
  else if (!force) folder.checkNew();

  const games = await openGames(plan);
  const [{ side }] = games;
  const start = resumed ? { ...resumed, plan } : firstCheckpoint(plan, games[0]);
  for (const game of games) {
    const { spec } = game.createBatch(1, plan.recipe.wrappers);
    inField(game.match.scenario.source, "", () => encoderFor(start.learner.policy, side, spec));
  }
  return { folder, games, side, start, isResumed: resume };
}

export function firstCheckpoint(plan: TrainingPlan, game: Game): Checkpoint {
  const { algorithm, network, wrappers } = plan.recipe;
  const { spec } = game.createBatch(1, wrappers);
  const encoder = findEncoding(game.side, network).createEncoder(spec);
  const learner = ALGORITHMS[algorithm].initialState(plan.recipe, encoder);
  return { id: randomUUID(), plan, learner, steps: 0, seconds: 0 };
}
