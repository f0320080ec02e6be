import { ARENAS, Match } from "@redoubt/arenas";
import type { Bundle, Trial } from "@redoubt/runner";
import { DEFAULT_ARENA, readScenario, type Seed } from "@redoubt/sim-core";

/** A trial as a user names it. What is left out takes its default. */
export interface TrialChoice {
  scenario?: string;
  red?: string;
  seed?: Seed;
  episodes?: number;
}

export const DEFAULT_EPISODES = 100;

/** Without a scenario, the bundle's arena gives its default one. */
export async function openTrial(choice: TrialChoice, bundle?: Bundle): Promise<Trial> {
  const arena = ARENAS.get(bundle?.manifest.arena ?? "") ?? ARENAS.get(DEFAULT_ARENA);
  const scenario = readScenario(choice.scenario ?? (arena?.defaultScenario as string));
  return {
    match: await Match.open(scenario, choice.red),
    seed: choice.seed ?? 0,
    episodes: choice.episodes ?? DEFAULT_EPISODES,
  };
}
