import { randomUUID } from "node:crypto";
import type { Game } from "@redoubt/arenas";
import { encoderFor, findEncoding } from "@redoubt/policy";
import { InputError, inField } from "@redoubt/sim-core";
import { ALGORITHMS } from "./algorithms.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { checkUnchanged, makePlan, openGames, type Plan, type RecipePatch } from "./recipe.ts";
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
  games: Game[];
  start: Checkpoint;
  isResumed: boolean;
}

export async function prepareRun(request: RunRequest): Promise<Run> {
  const { out, recipeFile, flags = {}, resume = false, force = false } = request;
  if (resume && force) throw new InputError("give --resume or --force, not both");
  const folder = new ResultFolder(out);
  const resumed = resume ? folder.readCheckpoint() : undefined;
  const plan = await makePlan(recipeFile, flags, resumed?.plan);
  if (resumed) checkUnchanged(resumed.plan, plan);
  else if (!force) folder.checkNew();

  const games = await openGames(plan);
  const start = resumed ? { ...resumed, plan } : firstCheckpoint(plan, games[0]);
  for (const game of games) {
    const { spec } = game.createBatch(1, plan.recipe.wrappers);
    inField(game.match.scenario.source, "", () =>
      encoderFor(start.learner.policy, game.side, spec),
    );
  }
  return { folder, games, start, isResumed: resume };
}

function firstCheckpoint(plan: Plan, game: Game): Checkpoint {
  const { algorithm, network, wrappers } = plan.recipe;
  const encoder = findEncoding(game.side, network).createEncoder(
    game.createBatch(1, wrappers).spec,
  );
  return {
    id: randomUUID(),
    plan,
    learner: ALGORITHMS[algorithm].firstLearner(plan, encoder),
    steps: 0,
    seconds: 0,
  };
}
