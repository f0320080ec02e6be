import type { CoverageGym } from "@redoubt/arena-coverage";
import { defaultScenarioOf, Match } from "@redoubt/arenas";
import {
  type Batch,
  Environment,
  fieldError,
  readScenario,
  type ScenarioDocument,
  type ScenarioReference,
  type Seed,
  type Wrapper,
} from "@redoubt/sim-core";
import type { ArenaName, Arenas } from "./arenas.ts";

export interface GameOptions<Name extends ArenaName = "enterprise"> {
  /** Gives the result that arena's types, and chooses its default scenario. */
  arena?: Name;
  /** A shipped name, a path, or a scenario as an object. By default `cage4`. */
  scenario?: ScenarioReference;
  /** The opponent: a red strategy or a defender, by name or of your own. By default the scenario's. */
  red?: string | Arenas[Name]["opponent"];
  /** Another name for `red`. */
  defender?: string | Arenas[Name]["opponent"];
  /** Names of shipped wrappers, and wrappers of your own. */
  wrappers?: readonly (string | Wrapper<Arenas[Name]["view"]>)[];
}

type BatchOf<Name extends ArenaName> = Batch<Arenas[Name]["layout"], Arenas[Name]["observation"]>;

function scenarioOf({
  arena,
  scenario,
}: {
  arena?: ArenaName;
  scenario?: ScenarioReference;
}): ScenarioDocument {
  const document = readScenario(scenario ?? defaultScenarioOf(arena));
  if (arena !== undefined && document.arena !== arena)
    throw fieldError(document.source, "arena", `is "${document.arena}", not "${arena}"`);
  return document;
}

export function openMatch<Name extends ArenaName>(options: GameOptions<Name>): Promise<Match> {
  return Match.open(scenarioOf(options), options.red ?? options.defender);
}

/** `size` slots that step together. Reset each slot to start an episode in it. */
export async function createBatch<Name extends ArenaName = "enterprise">(
  options: GameOptions<Name> & { size: number },
): Promise<BatchOf<Name>> {
  return (await openMatch(options)).createBatch(options.size, options.wrappers) as BatchOf<Name>;
}

/** One episode at a time, with `reset` and `step`. */
export async function createEnvironment<Name extends ArenaName = "enterprise">(
  options: GameOptions<Name> & { seed?: Seed } = {},
): Promise<
  Environment<Arenas[Name]["layout"], Arenas[Name]["observation"], Arenas[Name]["details"]>
> {
  return new Environment(await createBatch({ ...options, size: 1 }), options.seed ?? 0);
}

/** A coverage scenario with gym_fuzz1ng's interface: `step`, `stepRaw` and coverage records. */
export async function createGym(scenario?: ScenarioReference): Promise<CoverageGym> {
  const { CoverageGym, loadScenario } = await import("@redoubt/arena-coverage");
  return new CoverageGym(
    (await loadScenario(scenarioOf({ arena: "coverage", scenario }))).openHarness(),
  );
}
