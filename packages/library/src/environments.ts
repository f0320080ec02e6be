import { randomUUID } from "node:crypto";
import type { CoverageGym } from "@redoubt/arena-coverage";
import {
  type Batch,
  Environment,
  InputError,
  type ScenarioReference,
  type Seed,
} from "@redoubt/sim-core";
import type { GameOptions, SeatName, Seats } from "./arenas.ts";
import { openGame, scenarioOf } from "./open-game.ts";

type BatchOf<Name extends SeatName> = Batch<Seats[Name]["layout"], Seats[Name]["observation"]>;

/** `size` slots that step together. Reset each slot to start an episode in it. */
export async function createBatch<Name extends SeatName = "enterprise">(
  options: GameOptions<Name> & { size: number },
): Promise<BatchOf<Name>> {
  const { game, opponent } = await openGame(options);
  if (opponent) {
    throw new InputError(
      `a step here cannot wait for the bundle ${opponent.manifest.name}; meet it with play(), or set side to "both"`,
    );
  }
  return game.createBatch(options.size, options.wrappers) as BatchOf<Name>;
}

/** One episode at a time, with `reset` and `step`. With no `seed`, it takes one at random. */
export async function createEnvironment<Name extends SeatName = "enterprise">(
  options: GameOptions<Name> & { seed?: Seed } = {},
): Promise<
  Environment<
    Seats[Name]["layout"],
    Seats[Name]["observation"],
    Seats[Name]["details"],
    Seats[Name]["report"]
  >
> {
  return new Environment(await createBatch({ ...options, size: 1 }), options.seed ?? randomUUID());
}

/** A coverage scenario with gym_fuzz1ng's interface: `step`, `stepRaw` and coverage records. */
export async function createGym(scenario?: ScenarioReference): Promise<CoverageGym> {
  const { CoverageGym, loadScenario } = await import("@redoubt/arena-coverage");
  return new CoverageGym(
    (await loadScenario(await scenarioOf({ arena: "coverage", scenario }))).openHarness(),
  );
}
