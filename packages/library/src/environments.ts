import type { Layout, RedStrategy, View } from "@redoubt/arena-enterprise";
import { Match } from "@redoubt/arenas";
import {
  type Batch,
  Environment,
  readScenario,
  type ScenarioReference,
  type Seed,
  type Wrapper,
} from "@redoubt/sim-core";

export interface GameOptions {
  /** A shipped name, a path, or a scenario as an object. By default `cage4`. */
  scenario?: ScenarioReference;
  /** A strategy's name, or one of your own. By default the scenario's. */
  red?: string | RedStrategy;
  /** Names of shipped wrappers, and wrappers of your own. */
  wrappers?: readonly (string | Wrapper<View>)[];
}

/** `size` slots that step together. Reset each slot to start an episode in it. */
export async function createBatch(
  options: GameOptions & { size: number },
): Promise<Batch<Layout, Uint8Array>> {
  const match = await Match.open(readScenario(options.scenario ?? "cage4"), options.red);
  return match.createBatch(options.size, options.wrappers) as Batch<Layout, Uint8Array>;
}

/** One episode at a time, with `reset` and `step`. */
export async function createEnvironment(
  options: GameOptions & { seed?: Seed } = {},
): Promise<Environment<Layout, Uint8Array>> {
  return new Environment(await createBatch({ ...options, size: 1 }), options.seed ?? 0);
}
