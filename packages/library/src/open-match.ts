import { defaultScenarioOf, Match } from "@redoubt/arenas";
import {
  fieldError,
  readScenario,
  type ScenarioDocument,
  type ScenarioReference,
} from "@redoubt/sim-core";
import type { ArenaName, GameOptions } from "./arenas.ts";

export function scenarioOf({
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
