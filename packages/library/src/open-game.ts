import { arenaWithSide, BOTH_SIDES, defaultScenarioOf, Game, loadArena } from "@redoubt/arenas";
import type { OpposedGame } from "@redoubt/runner";
import {
  fieldError,
  InputError,
  readScenario,
  type ScenarioDocument,
  type ScenarioReference,
  spellingOf,
} from "@redoubt/sim-core";
import type { GameOptions, SeatName } from "./arenas.ts";

export async function scenarioOf({
  arena,
  side,
  scenario,
}: {
  arena?: string;
  side?: string;
  scenario?: ScenarioReference;
}): Promise<ScenarioDocument> {
  const usual = async () =>
    defaultScenarioOf(await (arena ? loadArena(arena) : arenaWithSide(side)), side);
  const document = readScenario(scenario ?? (await usual()));
  if (arena !== undefined && document.arena !== arena)
    throw fieldError(document.source, "arena", `is "${document.arena}", not "${arena}"`);
  return document;
}

/** The runner loads only if the opponent is no script. */
export async function openGame<Name extends SeatName>(
  options: GameOptions<Name>,
): Promise<OpposedGame> {
  const { side, wrappers, red = options.defender, blue = options.attacker } = options;
  if (typeof wrappers === "string")
    throw new InputError(`wrappers must be a list, such as ["${wrappers}"]`);
  const scenario = await scenarioOf(options);
  if (side === undefined && blue === undefined) {
    const scripts = (await Game.open(scenario)).opposingScripts.map(({ name }) => name);
    if (typeof red !== "string" || spellingOf(red, scripts))
      return { game: await Game.open(scenario, { opponent: red }) };
  }
  const { openAgainst, openBothSides, opponentsNamed } = await import("@redoubt/runner");
  if (side === BOTH_SIDES) return { game: await openBothSides(scenario, { red, blue }) };
  const open = await Game.open(scenario, { side, opponent: null });
  const opponent = opponentsNamed(open.arena, open.side.name, { red, blue }, "your agent");
  return typeof opponent === "object"
    ? { game: await Game.open(scenario, { side, opponent }) }
    : openAgainst(scenario, side, opponent);
}
