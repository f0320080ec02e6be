import { NotANumberError, type Policy } from "@redoubt/policy";
import {
  type Bundle,
  evaluate,
  explainFailure,
  locateBundle,
  meanOf,
  readBundle,
  runOf,
} from "@redoubt/runner";
import { findMetric, InputError, type Metric, seedText } from "@redoubt/sim-core";
import type { PreparedTraining } from "./prepare.ts";
import { TRAINING_LIMITS, type TrainingGame } from "./recipe/opponents.ts";

/** The mean of each of the side's metrics, by its figure. */
export type Means = Record<string, number>;

/** The kept policy beside the scripts, on episodes that nothing was trained or chosen on. */
export interface Comparison {
  seed: string;
  episodes: number;
  /** The one that the policy was kept by comes first. */
  metrics: Metric[];
  policy: Means;
  /** One that cannot play these games has only a message. */
  baselines: { name: string; means?: Means; message?: string }[];
}

/** Enough to tell a policy from a script, in a few seconds. */
const TEST_EPISODES = 200;

export const isBetter = ({ better }: Metric, value: number, than: number) =>
  better === "higher" ? value > than : value < than;

/** Scores the policy as `redoubt evaluate` would, always on the same episodes, which it never trains on. */
export async function validate(training: PreparedTraining, policy: Policy, workers?: number) {
  const { seed, evaluationEpisodes, keepBy } = training.start.plan.recipe;
  const play = { seed: `validation ${seedText(seed)}`, episodes: evaluationEpisodes, workers };
  return (await scorePolicy(training, policy, play))[keepBy];
}

export async function compare(
  training: PreparedTraining,
  policy: Policy,
  workers?: number,
): Promise<Comparison> {
  const { games, side, start } = training;
  const { recipe } = start.plan;
  const seed = `test ${seedText(recipe.seed)}`;
  const wanted = recipe.testEpisodes ?? Math.min(TEST_EPISODES, recipe.evaluationEpisodes);
  const episodes = games.length * Math.ceil(wanted / games.length);
  const baselines: Comparison["baselines"] = [];
  for (const name of side.baselines ?? []) {
    const bundle = await readBundle(locateBundle(name));
    baselines.push({ name, ...(await score(bundle, games, { seed, episodes, workers })) });
  }
  const kept = findMetric(side.metrics, recipe.keepBy);
  return {
    seed,
    episodes,
    metrics: [kept, ...side.metrics.filter((metric) => metric !== kept)],
    policy: await scorePolicy(training, policy, { seed, episodes, workers }),
    baselines,
  };
}

type Play = { seed: string; episodes: number; workers?: number };

async function scorePolicy(
  { folder, games, side, start }: PreparedTraining,
  policy: Policy,
  play: Play,
) {
  const { means, message } = await score(folder.bundleOf(start.plan, side, policy), games, play);
  // It fits and has no time limit, so only its numbers can be at fault.
  if (means === undefined) throw new NotANumberError(message);
  return means;
}

/** The episodes are shared among the games, which weigh the same. */
async function score(
  bundle: Bundle,
  games: readonly TrainingGame[],
  { seed, episodes, workers }: Play,
) {
  const all: Means[] = [];
  for (const { match, sparring } of games) {
    const run = runOf(match, seed, Math.ceil(episodes / games.length), TRAINING_LIMITS);
    const outcome = await evaluate(bundle, run, {
      ...sparring?.machine,
      workers,
      opponent: sparring?.bundle,
    });
    if ("isOpponents" in outcome) throw new InputError(explainFailure(outcome));
    if (outcome.status !== "ok") return { message: outcome.message };
    all.push(outcome.figures);
  }
  const means = games[0].side.metrics.map(({ figure }) => [
    figure,
    meanOf(all.map((each) => each[figure])),
  ]);
  return { means: Object.fromEntries(means) as Means };
}
