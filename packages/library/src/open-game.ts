import { Game, loadArena } from "@redoubt/arenas";
import {
  fieldError,
  InputError,
  readScenario,
  type ScenarioDocument,
  type ScenarioReference,
} from "@redoubt/sim-core";
import type { ArenaName, GameOptions } from "./arenas.ts";

export async function scenarioOf({
  arena,
  scenario,
}: {
  arena?: ArenaName;
  scenario?: ScenarioReference;
}): Promise<ScenarioDocument> {
  const document = readScenario(scenario ?? (await loadArena(arena)).defaultScenario);
  if (arena !== undefined && document.arena !== arena)
    throw fieldError(document.source, "arena", `is "${document.arena}", not "${arena}"`);
  return document;
}

export async function openGame<Name extends ArenaName>(options: GameOptions<Name>): Promise<Game> {
  if (typeof options.wrappers === "string")
    throw new InputError(`wrappers must be a list, such as ["${options.wrappers}"]`);
  return Game.open(await scenarioOf(options), { opponent: options.red ?? options.defender });
}
