import { ARENAS, defaultScenarioOf, Match } from "@redoubt/arenas";
import type { Bundle, Trial } from "@redoubt/runner";
import { readScenario, type Seed } from "@redoubt/sim-core";

/** A trial as a user names it. What is left out takes its default. */
export interface TrialChoice {
  scenario?: string;
  /** In place of the scenario's own. */
  maxSteps?: number;
  red?: string;
  seed?: Seed;
  episodes?: number;
}

export const DEFAULT_EPISODES = 100;

/** The bundle's own scenario, or else that of its arena. */
export function defaultScenarioFor(bundle?: Bundle): string {
  const { scenario, arena = "" } = bundle?.manifest ?? {};
  return scenario ?? defaultScenarioOf(ARENAS.has(arena) ? arena : undefined);
}

export async function openTrial(choice: TrialChoice, bundle?: Bundle): Promise<Trial> {
  const scenario = readScenario(choice.scenario ?? defaultScenarioFor(bundle), ".", {
    maxSteps: choice.maxSteps,
  });
  return {
    match: await Match.open(scenario, choice.red),
    seed: choice.seed ?? 0,
    episodes: choice.episodes ?? DEFAULT_EPISODES,
  };
}
