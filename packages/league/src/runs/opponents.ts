import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Game } from "@redoubt/arenas";
import {
  type Bundle,
  checkFit,
  locateBundle,
  playerOf,
  readBundle,
  SubmissionError,
  shippedBundles,
} from "@redoubt/runner";
import { InputError, messageOf, type ScenarioDocument, spellingOf } from "@redoubt/sim-core";

/** A game, and the bundle that its lineup names, if it names one. */
export interface OpposedGame {
  game: Game;
  opponent?: Bundle;
}

export interface OpponentPlaces {
  /** What paths are relative to. */
  folder?: string;
  /** Files that are no part of a bundle. */
  leaveOut?: readonly string[];
}

/** What is wrong with an opponent is bad input, and no failure of the entry's. */
async function asOpponent<Value>(name: string, read: () => Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof SubmissionError)) throw error;
    throw new InputError(`the opponent ${name}: ${error.message}`);
  }
}

/** The bundle that a name means, unless it is a built-in script's or nothing's. */
export async function findOpposingBundle(
  { opposingScripts }: Game,
  name: string,
  { folder = ".", leaveOut }: OpponentPlaces = {},
): Promise<Bundle | undefined> {
  const scripts = opposingScripts.map((script) => script.name);
  if (name === "" || spellingOf(name, scripts)) return undefined;
  const path = folder === "." ? name : resolve(folder, name);
  const reference = existsSync(path) ? path : spellingOf(name, shippedBundles());
  if (reference === undefined) return undefined;
  return asOpponent(name, () => readBundle(locateBundle(reference), leaveOut));
}

/** That side against a bundle, which must be one of the other side's. */
export async function openAgainstBundle(
  scenario: ScenarioDocument,
  side: string | undefined,
  opponent: Bundle,
): Promise<OpposedGame> {
  const game = await Game.open(scenario, { side, opponent: playerOf(opponent) });
  const other = game.arena.sides.find((each) => each !== game.side);
  if (other === undefined) throw new InputError(`the ${game.arena.name} arena has no opponents`);
  await asOpponent(opponent.manifest.name, async () =>
    checkFit(opponent, await Game.open(scenario, { side: other.name, opponent: null })),
  );
  return { game, opponent };
}

/** That side against a built-in script of that name, or else a bundle. By default, against its usual opponent. */
export async function openAgainst(
  scenario: ScenarioDocument,
  side: string | undefined,
  given: string | undefined,
  places?: OpponentPlaces,
): Promise<OpposedGame> {
  const open = await Game.open(scenario, { side, opponent: null });
  const name = given ?? open.side.defaultOpponent;
  const bundle = name === undefined ? undefined : await findOpposingBundle(open, name, places);
  if (bundle) return openAgainstBundle(scenario, side, bundle);
  try {
    return { game: await Game.open(scenario, { side, opponent: name }) };
  } catch (error) {
    const takesBundles = open.arena.sides.filter(({ metrics }) => metrics.length > 0).length > 1;
    throw takesBundles ? new InputError(`${messageOf(error)}, or a bundle`) : error;
  }
}
