import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Game } from "@redoubt/arenas";
import {
  type Bundle,
  findOpposingBundle,
  limitsOf,
  locateOpponent,
  MAX_LIMIT,
  type Machine,
  openAgainst,
  opponentsNamed,
  shippedBundles,
  withOpponent,
} from "@redoubt/runner";
import { type Batch, InputError, type Team } from "@redoubt/sim-core";
import type { TrainingPlan } from "./plan.ts";

/** By the names in a recipe, where its opposing bundles were found, and what they held. */
export type OpposingBundles = Record<string, { reference: string; hash: string }>;

/** A learner's own code is not at stake, so an opponent may take its time over a whole training. */
export const TRAINING_LIMITS = limitsOf({ cpuSeconds: MAX_LIMIT });

/** A bundle that a learner meets, confined. It takes a seat in each batch that asks for it. */
class Sparring implements AsyncDisposable {
  private readonly cleanUp = new AsyncDisposableStack();
  private readonly pairs = new Map<Batch["agents"], Promise<Team>>();
  private learner!: Team;

  constructor(
    readonly bundle: Bundle,
    private readonly game: Game,
    readonly machine?: Machine,
  ) {}

  /** The learner's team for one chunk, together with this bundle in the batch's other seats. */
  beside(learner: Team, batch: Batch): Promise<Team> {
    this.learner = learner;
    const current: Team = {
      begin: (count, words) => this.learner.begin(count, words),
      act: (tick) => this.learner.act(tick),
    };
    const options = { ...this.machine, limits: TRAINING_LIMITS };
    return this.pairs.getOrInsertComputed(batch.agents, () =>
      withOpponent(current, this.bundle, this.game, batch, options, this.cleanUp),
    );
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.cleanUp.disposeAsync();
  }
}

export type TrainingGame = Game & { sparring?: Sparring };

/** Ends the processes of their opponents. */
export async function closeGames(games: readonly TrainingGame[]): Promise<void> {
  for (const { sparring } of games) await sparring?.[Symbol.asyncDispose]();
}

/** The opponents that a recipe names for that side, or else its usual one. */
function namesIn({ recipe }: TrainingPlan, { arena, side }: Game): (string | undefined)[] {
  const given = (names?: string[]) => (names?.length ? names : undefined);
  const names = { red: given(recipe.red), blue: given(recipe.blue) };
  return opponentsNamed(arena, side.name, names, "this policy") ?? [side.defaultOpponent];
}

const openSide = ({ recipe: { side }, scenarios }: TrainingPlan, index = 0) =>
  Game.open(scenarios[index], { side, opponent: null });

/** Finds and reads them. Paths are relative to `folder`, unless they were found before. */
export async function findOpponents(
  plan: TrainingPlan,
  folder: string,
  before: OpposingBundles = {},
): Promise<OpposingBundles> {
  const found: OpposingBundles = {};
  const game = await openSide(plan);
  for (const name of namesIn(plan, game)) {
    if (name === undefined) continue;
    const located =
      (Object.hasOwn(before, name) ? before[name].reference : undefined) ??
      locateOpponent(game, name, folder);
    if (located === undefined) continue;
    const isShipped = shippedBundles().includes(located) && !existsSync(located);
    const reference = isShipped ? located : resolve(located);
    const bundle = await findOpposingBundle(game, reference);
    if (bundle === undefined)
      throw new InputError(`the opponent ${name} is gone from ${reference}`);
    found[name] = { reference, hash: bundle.hash };
  }
  return found;
}

/** One scenario against each opponent. */
export async function openAgainstEach(plan: TrainingPlan, index: number): Promise<TrainingGame[]> {
  const { scenarios, recipe, bundles = {}, machine } = plan;
  return Array.fromAsync(namesIn(plan, await openSide(plan, index)), async (name) => {
    const known = name !== undefined && Object.hasOwn(bundles, name) ? bundles[name] : undefined;
    const { game, opponent } = await openAgainst(
      scenarios[index],
      recipe.side,
      known?.reference ?? name,
    );
    if (known && opponent?.hash !== known.hash)
      throw new InputError(`the opponent ${name} has changed since the training began`);
    return Object.assign(game, { sparring: opponent && new Sparring(opponent, game, machine) });
  });
}
