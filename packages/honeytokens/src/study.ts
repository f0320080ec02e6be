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
import { makePlan } from "@redoubt/trainer";
import type { AttackerTask, Observed } from "./attacker-worker.ts";
import { type CombinationReport, summarise } from "./summary.ts";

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
  defender: string;
  /** How many each trained attacker then plays. */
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
  const trainedEpisodes = 1000;
  const maxThreads = workerCount(workers);
  if (!(exploration >= 0 && exploration <= 1))
    throw new InputError(`exploration must be from 0 to 1, not ${exploration}`);

  const document = readScenario(scenario, ".", { switches: chosen });
  const whole = await Game.open(document, { opponent: defender });
  const { source, data } = document;
  const declared = (data.honeytokens ?? {}) as Record<string, { detectionPoints?: string[] }>;
  // `web+HT1` is `web` with `--honeytokens HT1`, as it is for every other command.
  const parts = document.name.split("+");
  const named = parts.slice(1).filter((part) => Object.hasOwn(declared, part));
  const name = parts.filter((part, index) => index === 0 || !named.includes(part)).join("+");
  const names = chosen?.toSorted() ?? (named.length > 0 ? named : Object.keys(declared));
  if (names.length === 0) throw new InputError(`${source}: has no "honeytokens" to compare`);
  if (names.length > MAX_HONEYTOKENS)
    throw new InputError(
      `${names.length} honeytokens have too many combinations; choose up to ${MAX_HONEYTOKENS} with --honeytokens`,
    );
  const combinations = Array.from({ length: 2 ** names.length }, (_, bits) =>
    names.filter((_, index) => bits & (1 << index)),
  ).sort((a, b) => a.length - b.length || (a.join() < b.join() ? -1 : 1));

  const red = [opponentOf(whole.match)];
  const { recipe } = await makePlan(undefined, { algorithm, scenario: [scenario], red });
  // An update that ran over would teach an attacker more episodes than the report says.
  while (episodes % recipe.episodesPerUpdate !== 0) recipe.episodesPerUpdate--;
  using bar = progress?.("attackers in training", combinations.length * attackers * episodes);
  const { Piscina } = await import("piscina");
  const pool = new Piscina<AttackerTask, Observed>({
    filename: installedPath("dist/attacker-worker.js"),
    minThreads: 1,
    maxThreads,
  });
  await using _ = { [Symbol.asyncDispose]: () => pool.destroy() };

  async function study(switches: string[]): Promise<CombinationReport> {
    const scenarios = [readScenario(scenario, ".", { switches })];
    const points = switches.flatMap((each) => declared[each].detectionPoints ?? []);
    const runs = Array.from({ length: attackers }, async (_, attacker) => {
      // The same seeds for every combination, so that they differ by the honeytokens alone.
      const plan = { recipe: { ...recipe, seed: `${seedText(seed)} ${attacker}` }, scenarios };
      const observed = await pool.run({ plan, points, episodes, exploration, trainedEpisodes });
      bar?.advance(episodes);
      return observed;
    });
    return summarise(switches, await Promise.all(runs));
  }

  const reports = await Promise.all(combinations.map(study));
  return { ...request, scenario: name, defender: red[0], trainedEpisodes, combinations: reports };
}
