import { Game, opponentOf } from "@redoubt/arenas";
import { workerCount } from "@redoubt/runner";
import {
  checkWholeNumber,
  InputError,
  installedPath,
  type Progress,
  readScenario,
  type Seed,
  seedText,
} from "@redoubt/sim-core";
import { makePlan } from "../recipe.ts";
import type { AttackerTask, Observed } from "./attacker.ts";
import { type CombinationReport, summarise } from "./summary.ts";

/** Each trained attacker plays this many. */
const TRAINED_EPISODES = 1000;
const MAX_HONEYTOKENS = 8;

export interface StudyRequest {
  scenario: string;
  /** The combinations of these are tried; by default, of all that the scenario has. */
  honeytokens?: string[];
  defender?: string;
  algorithm: "tabular-q" | "dqn";
  attackers: number;
  /** How many each attacker trains on. */
  episodes: number;
  /** The share of steps in which a trained attacker tries something at random. */
  exploration: number;
  seed: Seed;
  workers?: number;
}

export interface HoneytokenReport extends Omit<StudyRequest, "honeytokens" | "workers"> {
  trainedEpisodes: number;
  combinations: CombinationReport[];
}

/** Trains new attackers against each combination of honeytokens, and tells how they were detected. */
export async function studyHoneytokens(
  { honeytokens: chosen, workers, ...request }: StudyRequest,
  progress?: Progress,
): Promise<HoneytokenReport> {
  const { scenario, defender, algorithm, attackers, episodes, exploration, seed } = request;
  checkWholeNumber("attackers", attackers, 1, 100);
  checkWholeNumber("episodes", episodes, 1, 100_000);
  const maxThreads = workerCount(workers);
  if (!(exploration >= 0 && exploration <= 1))
    throw new InputError(`exploration must be from 0 to 1, not ${exploration}`);

  const whole = await Game.open(readScenario(scenario, ".", { switches: chosen }), {
    opponent: defender,
  });
  const declared = (whole.match.scenario.data.honeytokens ?? {}) as Record<
    string,
    { detectionPoints?: string[] }
  >;
  const names = chosen?.toSorted() ?? Object.keys(declared);
  if (names.length === 0)
    throw new InputError(`${whole.match.scenario.source}: has no "honeytokens" to compare`);
  if (names.length > MAX_HONEYTOKENS)
    throw new InputError(
      `${names.length} honeytokens have too many combinations; choose up to ${MAX_HONEYTOKENS} with --honeytokens`,
    );
  const combinations = Array.from({ length: 2 ** names.length }, (_, bits) =>
    names.filter((_, index) => bits & (1 << index)),
  ).sort((a, b) => a.length - b.length || (a.join() < b.join() ? -1 : 1));

  const { recipe } = await makePlan(undefined, {
    algorithm,
    scenario: [scenario],
    red: [opponentOf(whole.match)],
  });
  using bar = progress?.("attackers in training", combinations.length * attackers * episodes);
  const { Piscina } = await import("piscina");
  const pool = new Piscina<AttackerTask, Observed>({
    filename: installedPath("dist/attacker-worker.js"),
    minThreads: 1,
    maxThreads,
  });
  async function study(switches: string[]): Promise<CombinationReport> {
    const scenarios = [readScenario(scenario, ".", { switches })];
    const points = switches.flatMap((name) => declared[name].detectionPoints ?? []);
    const runs = Array.from({ length: attackers }, async (_, attacker) => {
      // The same seeds for every combination, so that they differ by the honeytokens alone.
      const plan = { recipe: { ...recipe, seed: `${seedText(seed)} ${attacker}` }, scenarios };
      const observed = await pool.run({
        plan,
        points,
        episodes,
        exploration,
        trainedEpisodes: TRAINED_EPISODES,
      });
      bar?.advance(episodes);
      return observed;
    });
    return summarise(switches, await Promise.all(runs));
  }

  try {
    const reports = await Promise.all(combinations.map(study));
    return {
      ...request,
      scenario: whole.match.scenario.name,
      trainedEpisodes: TRAINED_EPISODES,
      combinations: reports,
    };
  } finally {
    await pool.destroy();
  }
}
