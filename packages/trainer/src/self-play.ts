// Fictitious self-play, after Heinrich et al. (2015): each side learns against a pool of the other's past policies.

import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { arenaWithSide, loadArena, opponentOf } from "@redoubt/arenas";
import { InputError, isShippedScenario, readJsonFile } from "@redoubt/sim-core";
import type { Store } from "@redoubt/store";
import { ResultFolder } from "./output/result-folder.ts";
import { type PreparedTraining, prepareTraining, type TrainingRequest } from "./prepare.ts";
import { findOpponents } from "./recipe/opponents.ts";
import { makePlan, openGames, type RecipePatch } from "./recipe/plan.ts";
import { type TrainingResult, type TrainOptions, train } from "./train.ts";

const ROUNDS = 10;
/** A side meets this many of the other's policies at most: the latest, and earlier ones evenly spread. */
const POOL_SIZE = 5;
const POOL = "pool";

/** The two sides' trainings, before either has met the other. Nothing has been written yet. */
export interface SelfPlay {
  pool: string;
  sides: PreparedTraining[];
}

const defined = (patch: RecipePatch): RecipePatch =>
  Object.fromEntries(Object.entries(patch).filter(([, value]) => value !== undefined));

async function arenaOf({ out, recipeFile, flags = {}, resume }: TrainingRequest) {
  const [trained] =
    resume && existsSync(out)
      ? readdirSync(out).filter((name) => existsSync(join(out, name, "recipe.json")))
      : [];
  if (trained !== undefined) return { arena: await arenaWithSide(trained), hasScenario: true };
  const { scenarios } = await makePlan(recipeFile, { ...flags, red: [], blue: [] });
  const inFile = recipeFile !== undefined && "scenario" in (readJsonFile(recipeFile) as object);
  return { arena: await loadArena(scenarios[0].arena), hasScenario: inFile || "scenario" in flags };
}

/** The settings are the first side's. The second shares its scenarios, seed and sizes, and half the budget. */
export async function prepareSelfPlay(request: TrainingRequest): Promise<SelfPlay> {
  const { out, recipeFile, flags = {}, resume } = request;
  new ResultFolder(out);
  if (flags.side !== undefined)
    throw new InputError("self-play trains both sides; leave out --side");
  const { arena, hasScenario } = await arenaOf(request);
  const [first, second] = arena.sides;
  if (!second?.metrics.length)
    throw new InputError(`the ${arena.name} arena has only one side to train`);
  const prepare = (side: string, patch: RecipePatch, file?: string) =>
    prepareTraining({
      ...request,
      out: join(out, side),
      recipeFile: file,
      flags: defined({
        ...patch,
        side,
        name: `${flags.name ?? basename(resolve(out))}-${side}`.slice(-100),
      }),
    });

  const { blue, ...own } = flags;
  const usual = hasScenario
    ? undefined
    : [(second.defaultScenario ?? arena.defaultScenario) as string];
  const leader = await prepare(first.name, { ...own, scenario: own.scenario ?? usual }, recipeFile);
  const { recipe, scenarios } = leader.start.plan;
  const isBudgetNew = !resume || (recipeFile ?? flags.minutes ?? flags.steps) !== undefined;
  if (isBudgetNew) {
    recipe.minutes &&= recipe.minutes / 2;
    recipe.steps &&= Math.ceil(recipe.steps / 2);
  }
  const { seed, team, maxSteps, minutes, steps } = recipe;
  const { episodesPerUpdate, evaluationEpisodes } = flags;
  const scenario = resume
    ? undefined
    : recipe.scenario.map((name, index) =>
        isShippedScenario(name) ? name : scenarios[index].source,
      );
  const shared = {
    scenario,
    seed,
    team,
    maxSteps,
    minutes,
    steps,
    episodesPerUpdate,
    evaluationEpisodes,
  };
  return {
    pool: resolve(out, POOL),
    sides: [leader, await prepare(second.name, { ...shared, blue })],
  };
}

/** The latest of `count`, and earlier ones evenly spread, by their numbers from 1. */
function poolOf(count: number): number[] {
  const size = Math.min(count, POOL_SIZE);
  return Array.from({ length: size }, (_, place) => Math.round(((place + 1) * count) / size));
}

/** That side's training for a round in which the other has `count` policies in the pool. */
async function againstPool(
  training: PreparedTraining,
  pool: string,
  count: number,
): Promise<PreparedTraining> {
  const { start, side, games } = training;
  const { sides } = games[0].arena;
  const key = side.name === sides[0].name ? "red" : "blue";
  const other = sides.find(({ name }) => name !== side.name)?.name;
  const given = start.plan.recipe[key]?.filter((name) => dirname(name) !== pool) ?? [];
  const names = [
    ...(given.length > 0 ? given : [side.defaultOpponent ?? opponentOf(games[0].match)]),
    ...poolOf(count).map((round) => join(pool, `${other}-${round}`)),
  ];
  const plan = { ...start.plan, recipe: { ...start.plan.recipe, [key]: names } };
  plan.bundles = await findOpponents(plan, ".", plan.bundles);
  // Evaluations against another pool say nothing of this one.
  return { ...training, games: await openGames(plan), start: { ...start, plan, best: undefined } };
}

/** Whole or not at all, since its presence tells that its round is over. */
function addToPool({ folder, side, start }: PreparedTraining, path: string): void {
  const plan = { ...start.plan, recipe: { ...start.plan.recipe, name: basename(path) } };
  const draft = `${path}.part`;
  mkdirSync(draft, { recursive: true });
  for (const [name, bytes] of folder.bundleOf(plan, side, start.learner.policy).files)
    writeFileSync(join(draft, name), bytes);
  renameSync(draft, path);
}

/** Trains the sides in turn, the second first. `listen` gives the options for each side's round. */
export async function playSelf(
  { pool, sides }: SelfPlay,
  store: Store,
  listen: (training: PreparedTraining, round: number) => TrainOptions,
): Promise<{ status: TrainingResult["status"]; sides: Record<string, TrainingResult> }> {
  const trainings = [...sides];
  const results: Record<string, TrainingResult> = {};
  if (!sides.some(({ isResumed }) => isResumed)) rmSync(pool, { recursive: true, force: true });
  for (const { folder, start, side, isResumed } of sides) {
    // So that either can be resumed, wherever the other is stopped.
    const lock = folder.lock();
    if (!isResumed) folder.clear();
    folder.save(start, side);
    lock.release();
  }
  for (let round = 1; round <= ROUNDS; round++) {
    for (const index of [1, 0]) {
      const { side, folder } = trainings[index];
      const member = join(pool, `${side.name}-${round}`);
      // The last round is played again, in case its budget has grown.
      if (round < ROUNDS && existsSync(member)) continue;
      const training = await againstPool(
        { ...trainings[index], isResumed: true },
        pool,
        round - index,
      );
      if (results[side.name]?.status !== "done") {
        const { signal, onUpdate, ...options } = listen(training, round);
        const turn = new AbortController();
        const result = await train(training, store, {
          ...options,
          signal: AbortSignal.any([turn.signal, ...(signal ? [signal] : [])]),
          onUpdate(row, progress) {
            onUpdate?.(row, progress);
            if (round < ROUNDS && progress.spent >= round / ROUNDS) turn.abort();
          },
        });
        results[side.name] = result;
        if (result.status === "diverged" || signal?.aborted)
          return {
            status: result.status === "done" ? "interrupted" : result.status,
            sides: results,
          };
      }
      trainings[index] = { ...training, start: folder.readCheckpoint() };
      if (!existsSync(member)) addToPool(trainings[index], member);
    }
    if (Object.values(results).filter(({ status }) => status === "done").length === 2) break;
  }
  return { status: "done", sides: results };
}
