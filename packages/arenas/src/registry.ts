import type { scenarioOfHarness } from "@redoubt/arena-coverage";
import {
  type Arena,
  DEFAULT_ARENA,
  InputError,
  isSameName,
  type ScenarioReference,
  unknownName,
} from "@redoubt/sim-core";
import { BOTH_SIDES } from "./match.ts";

/** Each arena loads only when it is used, so none adds to another's start-up time. */
const ARENAS: Record<string, () => Promise<Arena>> = {
  enterprise: async () => ({
    ...(await import("@redoubt/arena-enterprise")).enterprise,
    wrappers: (await import("@redoubt/wrappers")).enterpriseWrappers,
  }),
  "attack-graph": async () => (await import("@redoubt/arena-attack-graph")).attackGraph,
  coverage: async () => (await import("@redoubt/arena-coverage")).coverage,
};

/** A scenario from a libFuzzer harness. */
export const buildHarness: typeof scenarioOfHarness = async (...args) =>
  (await import("@redoubt/arena-coverage")).scenarioOfHarness(...args);

export const ARENA_NAMES = Object.keys(ARENAS);

export function loadArena(name = DEFAULT_ARENA): Promise<Arena> {
  if (!ARENA_NAMES.includes(name)) throw new InputError(unknownName("arena", name, ARENA_NAMES));
  return ARENAS[name]();
}

/** Where a side is played by default. Two sides meet where the second is. */
export function defaultScenarioOf({ sides, defaultScenario }: Arena, side = ""): ScenarioReference {
  const own = side === BOTH_SIDES ? sides[1] : sides.find(({ name }) => isSameName(name, side));
  return own?.defaultScenario ?? defaultScenario;
}

/** The first arena that has a side of that name, or else the default one. */
export async function arenaWithSide(side?: string): Promise<Arena> {
  for (const name of side === undefined ? [] : ARENA_NAMES) {
    const arena = await loadArena(name);
    if (arena.sides.some((each) => isSameName(each.name, side as string))) return arena;
  }
  return loadArena();
}
