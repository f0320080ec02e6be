import { resolve } from "node:path";
import {
  ARENA_NAMES,
  arenaWithSide,
  BOTH_SIDES,
  defaultScenarioOf,
  findSide,
  Game,
  loadArena,
} from "@redoubt/arenas";
import {
  type Bundle,
  CHALLENGE_LIMITS,
  findOpposingBundle,
  invalidUnless,
  isChallenge,
  type Limits,
  MANIFEST,
  type OpposedGame,
  openAgainst,
  openAgainstBundle,
  openBothSides,
  opponentsNamed,
  type Run,
  runOf,
} from "@redoubt/runner";
import {
  DEFAULT_ARENA,
  InputError,
  inField,
  readScenario,
  type ScenarioDocument,
  type ScenarioReference,
  type Seed,
} from "@redoubt/sim-core";

/** A run as a user names it. What is left out takes its default. */
export interface RunChoice {
  scenario?: ScenarioReference;
  /** In place of the scenario's own. */
  maxSteps?: number;
  /** A folder of seed inputs, in place of the scenario's own. */
  corpus?: string;
  /** The side that is played, or both, where no bundle says so. */
  side?: string;
  /** The opponent of an arena's first side: a built-in script, or else a bundle. */
  red?: string;
  /** The opponent of its second side. */
  blue?: string;
  /** Files that are no part of an opposing bundle. */
  leaveOut?: readonly string[];
  seed?: Seed;
  episodes?: number;
  limits?: Partial<Limits>;
}

export const DEFAULT_EPISODES = 100;

/** The keys of the scenario that the choice replaces. */
export const patchOf = ({ maxSteps, corpus }: RunChoice) => ({
  maxSteps,
  corpus: corpus === undefined ? undefined : { $folder: resolve(corpus) },
});

/** The scenario that was chosen, or else the bundle's own, or else that of its side or its arena. */
export async function chooseScenario(
  choice: RunChoice,
  bundle?: Bundle,
): Promise<ScenarioDocument> {
  const { scenario, arena: name = "", side = choice.side } = bundle?.manifest ?? {};
  const usual = async () => {
    const arena = await (ARENA_NAMES.includes(name) ? loadArena(name) : arenaWithSide(side));
    return defaultScenarioOf(arena, side);
  };
  const document = readScenario(
    choice.scenario ?? scenario ?? (await usual()),
    ".",
    patchOf(choice),
  );
  if (choice.maxSteps !== undefined && document.arena === DEFAULT_ARENA) {
    throw new InputError(
      `a step limit is for attack graphs and coverage; an episode of ${document.name} lasts its "phaseTicks"`,
    );
  }
  return document;
}

/** The side that a bundle plays in that scenario's arena, or else the one that was chosen. */
async function chooseSide(scenario: ScenarioDocument, choice: RunChoice, bundle?: Bundle) {
  const arena = await inField(scenario.source, "arena", () => loadArena(scenario.arena));
  const side =
    bundle?.manifest.arena === scenario.arena
      ? invalidUnless(() => inField(MANIFEST, "side", () => findSide(arena, bundle.manifest.side)))
      : findSide(arena, choice.side);
  return { side: side.name, isFirst: side === arena.sides[0], arena };
}

/** The game in which the bundle's side is open. */
export async function chooseGame(choice: RunChoice, bundle?: Bundle): Promise<OpposedGame> {
  const scenario = await chooseScenario(choice, bundle);
  if (choice.side === BOTH_SIDES) return { game: await openBothSides(scenario, choice) };
  const { side, isFirst, arena } = await chooseSide(scenario, choice, bundle);
  const name = opponentsNamed(arena, side, choice, bundle?.manifest.name ?? "your agent");
  if (name === undefined || !isFirst || choice.scenario !== undefined)
    return openAgainst(scenario, side, name, choice);
  const opponent = await findOpposingBundle(await Game.open(scenario), name, choice);
  if (opponent === undefined) return openAgainst(scenario, side, name);
  // Two bundles meet in one scenario, whichever is scored: by default, that of the second side's.
  const isAtHome = opponent.manifest.arena === scenario.arena;
  return openAgainstBundle(
    isAtHome ? await chooseScenario(choice, opponent) : scenario,
    side,
    opponent,
  );
}

/** A run, and the bundle that its lineup names, if it names one. */
export interface OpposedRun {
  run: Run;
  opponent?: Bundle;
}

export async function chooseRun(choice: RunChoice, bundle?: Bundle): Promise<OpposedRun> {
  const { game, opponent } = await chooseGame(choice, bundle);
  return { run: runIn(game, choice, [bundle, opponent]), opponent };
}

export function runIn(
  game: Game,
  choice: RunChoice,
  bundles: readonly (Bundle | undefined)[],
): Run {
  const { seed = 0, episodes = DEFAULT_EPISODES, limits } = choice;
  const usual = bundles.some((each) => each && isChallenge(each.manifest)) ? CHALLENGE_LIMITS : {};
  return runOf(game.match, seed, episodes, { ...usual, ...limits });
}
