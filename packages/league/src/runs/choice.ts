import { resolve } from "node:path";
import { ARENA_NAMES, findSide, Game, loadArena } from "@redoubt/arenas";
import {
  type Bundle,
  CHALLENGE_LIMITS,
  invalidUnless,
  isChallenge,
  type Limits,
  MANIFEST,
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
  red?: string;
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

/** The scenario that was chosen, or else the bundle's own, or else that of its arena. */
async function chooseScenario(choice: RunChoice, bundle?: Bundle): Promise<ScenarioDocument> {
  const { scenario, arena = "" } = bundle?.manifest ?? {};
  const reference =
    choice.scenario ??
    scenario ??
    (await loadArena(ARENA_NAMES.includes(arena) ? arena : undefined)).defaultScenario;
  const document = readScenario(reference, ".", patchOf(choice));
  if (choice.maxSteps !== undefined && document.arena === DEFAULT_ARENA) {
    throw new InputError(
      `a step limit is for attack graphs and coverage; an episode of ${document.name} lasts its "phaseTicks"`,
    );
  }
  return document;
}

/** The game in which the bundle's side is open. */
export async function chooseGame(choice: RunChoice, bundle?: Bundle): Promise<Game> {
  const scenario = await chooseScenario(choice, bundle);
  let side: string | undefined;
  if (bundle?.manifest.arena === scenario.arena && bundle.manifest.side !== undefined) {
    const arena = await inField(scenario.source, "arena", () => loadArena(scenario.arena));
    const find = () => findSide(arena, bundle.manifest.side).name;
    side = invalidUnless(() => inField(MANIFEST, "side", find));
  }
  return Game.open(scenario, { side, opponent: choice.red });
}

export async function chooseRun(choice: RunChoice, bundle?: Bundle): Promise<Run> {
  const { seed = 0, episodes = DEFAULT_EPISODES, limits } = choice;
  const usual = bundle && isChallenge(bundle.manifest) ? CHALLENGE_LIMITS : {};
  return runOf((await chooseGame(choice, bundle)).match, seed, episodes, { ...usual, ...limits });
}
