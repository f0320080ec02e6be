import { Game, type Lineup, opponentOf } from "@redoubt/arenas";
import type { Metric, Seed } from "@redoubt/sim-core";
import type { Limits } from "./limits.ts";
import type { Run } from "./run.ts";

/**
 * Runs with weights, which every entry of a leaderboard plays. They share a seed and a length, so
 * entries can be compared episode by episode. Plain JSON, with each scenario as its hash.
 */
export interface Suite {
  /** Null for a board of runs that were played outside any competition. */
  competition: string | null;
  stage: "open" | "closed" | "final" | null;
  arena: string;
  rulesVersion: number;
  /** The one that its entries play. */
  side: string;
  /** True if the other side takes entries too, which are then among its opponents. */
  isTwoSided?: true;
  seed: Seed;
  episodes: number;
  /** Null if runs under any limits count. */
  limits: Limits | null;
  opponents: Opponent[];
  /** What it can be ranked by. Runs are scored by the first. */
  metrics: readonly Metric[];
}

/** What sets one run of a suite apart. */
export interface Opponent {
  scenario: string;
  scenarioHash: string;
  lineup: Lineup;
  /** The name of the script or bundle in the lineup. */
  red: string;
  /** A suite's sum to 1. It is 0 for a bundle that has failed, and so counts in nobody's mean. */
  weight: number;
}

/** The runs must differ only in their scenarios and opponents. */
export async function suiteOf(runs: readonly Run[], weights = runs.map(() => 1)): Promise<Suite> {
  const [{ match, seed, episodes, limits }] = runs;
  const { arena, side } = await Game.of(match);
  const total = weights.reduce((sum, weight) => sum + weight);
  return {
    competition: null,
    stage: null,
    arena: arena.name,
    rulesVersion: match.rulesVersion,
    side: side.name,
    seed,
    episodes,
    limits,
    opponents: runs.map(({ match }, index) => ({
      scenario: match.scenario.name,
      scenarioHash: match.scenario.hash,
      lineup: match.lineup,
      red: opponentOf(match),
      weight: weights[index] / total,
    })),
    metrics: side.metrics,
  };
}
