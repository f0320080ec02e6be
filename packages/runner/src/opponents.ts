import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Game } from "@redoubt/arenas";
import {
  type Arena,
  InputError,
  messageOf,
  type ScenarioDocument,
  spellingOf,
} from "@redoubt/sim-core";
import { type Bundle, locateBundle, readBundle, shippedBundles } from "./bundle/bundle.ts";
import { SubmissionError } from "./failure.ts";
import { checkFit, playerOf } from "./run.ts";

/** The names that a user gives to the opponents of an arena's first side, and of its second. */
export interface OpponentNames<Names> {
  red?: Names;
  blue?: Names;
}

/** Those that are for that side. Names for its own side alone are a mistake, and `who` made it. */
export function opponentsNamed<Names>(
  { sides }: Arena,
  side: string,
  { red, blue }: OpponentNames<Names>,
  who: string,
): Names | undefined {
  const [names, misplaced] = side === sides[0].name ? [red, blue] : [blue, red];
  if (names !== undefined || misplaced === undefined) return names;
  const other = sides.find(({ name }) => name !== side)?.name;
  const advice = other ? `name its opponent with --${other}` : "it has no opponent";
  throw new InputError(`${who} plays ${side}; ${advice}`);
}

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

/** The path or shipped name of the bundle that a name means, unless it is a built-in script's or nothing's. */
export function locateOpponent({ opposingScripts }: Game, name: string, folder = ".") {
  const scripts = opposingScripts.map((script) => script.name);
  if (name === "" || spellingOf(name, scripts)) return undefined;
  const path = folder === "." ? name : resolve(folder, name);
  return existsSync(path) ? path : spellingOf(name, shippedBundles());
}

export async function findOpposingBundle(
  game: Game,
  name: string,
  { folder, leaveOut }: OpponentPlaces = {},
): Promise<Bundle | undefined> {
  const reference = locateOpponent(game, name, folder);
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

/** The game for a user who plays both sides. */
export async function openBothSides(
  scenario: ScenarioDocument,
  { red, blue }: OpponentNames<unknown>,
): Promise<Game> {
  if ((red ?? blue) !== undefined)
    throw new InputError("whoever plays both sides has no opponent; leave it out");
  const game = await Game.open(scenario, { opponent: null });
  if (!game.arena.sides[1]?.metrics.length)
    throw new InputError(`the ${game.arena.name} arena has only one side to play`);
  return game;
}
