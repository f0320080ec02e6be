import { withHoneytokens } from "@redoubt/honeytokens";
import { InputError, parseSeed, type Seed } from "@redoubt/sim-core";
import { Store } from "@redoubt/store";
import {
  DEFAULT_MINUTES,
  defaultSettings,
  listedSeeds,
  listTrainable,
  prepareSeeds,
  prepareTraining,
  type RecipePatch,
  recipeSchema,
  train,
  trainSeeds,
} from "@redoubt/trainer";
import type { Options } from "yargs";
import { command, stopSignal } from "../command.ts";
import { force, gameOptions, list, number, playOptions, text } from "../options.ts";
import { seedsReport } from "../print/experiments.ts";
import { printResult } from "../print/text.ts";
import { trainingDisplay } from "../print/training.ts";
import { trainBothSides } from "../self-play.ts";
import { TRAINING_EXITS, trainerOfMany, trainerOptions } from "../training.ts";

type Key = Exclude<keyof RecipePatch, "description">;

const networks = new Set((await listTrainable()).map(({ encoding }) => encoding.name));

const HELP: Record<Key, string> = {
  algorithm: "ppo, dqn or tabular-q",
  minutes: "The budget, in minutes",
  steps: "The budget, in steps of all agents together",
  network: `What the policy sees and chooses, of those that its side has: ${[...networks].join(", ")}`,
  scenario: "Scenarios to mix, with commas between",
  side: "The side to train; by default the arena's first",
  red: "Opponents to mix: built-in names, or else bundles; by default each scenario's own",
  blue: "The same, for an arena's second side",
  maxSteps: "Where episodes end, in arenas that allow it; by default the scenario's",
  wrappers: "Wrappers' names",
  seed: "A number or any text; or several with commas between, for a run each",
  name: "The bundle's name; by default the folder's",
  team: "The bundle's team",
  hidden: "The width of each hidden layer",
  memory: "How many numbers each row learns to remember",
  pooling: "Let each row hear the others, such as each host the other hosts",
  critic: "shared (with the policy), or central (on the true state)",
  from: "A bundle to start from: by its weights if they fit, and otherwise by imitation",
  imitationUpdates: "Updates in which that bundle is imitated, before PPO takes over",
  episodesPerUpdate: "Episodes played for each update",
  epochs: "Passes over an update's decisions",
  minibatches: "Steps of the optimiser in each pass",
  learningRate: "Adam's, at the start",
  schedule: "How that and the entropy bonus fall: linear, cosine or constant",
  discount: "For each tick",
  gaeLambda: "For each tick",
  clip: "How far an update may change an action's probability",
  entropyBonus: "The weight of the entropy, at the start",
  valueWeight: "The weight of the value loss",
  maxGradientNorm: "Longer gradients are cut to this",
  reward: "own (each agent's area), team, or progress (as the network measures it)",
  rewardScale: "Rewards are multiplied by this",
  evaluateEvery: "Updates between evaluations",
  evaluationEpisodes: "Episodes in each evaluation",
  testEpisodes: "Episodes in the last comparison with scripts; by default up to 200",
  keepBy: "The metric by which the best policy is kept",
  explorationStart: "The probability of a random choice, at the start",
  explorationEnd: "What they fall towards",
  explorationDecay: "The decisions in which the gap shrinks by a factor of e",
  scoredExploration: "The probability of a random choice when the policy is scored",
  rewardClipping: "Rescale rewards so that the lowest is -1 and the highest 1",
  replaySize: "How many transitions are remembered",
  batchSize: "Transitions in each step of the optimiser",
  learnEvery: "Transitions between those steps",
  targetEvery: "Episodes between copies to the target network",
};

const flagOf = (key: string) => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

const ppo = await defaultSettings({ algorithm: "ppo" });
/** Each heading of the help, and the defaults that it shows. */
const DEFAULTS: [string, RecipePatch][] = [
  [`Recipe (these defaults are PPO's on ${ppo.scenario}; docs/training.md has the others):`, ppo],
  ["Recipe, for Q-learning:", await defaultSettings({ algorithm: "dqn" })],
];
const MINUTES = Object.entries(DEFAULT_MINUTES)
  .map((pair) => pair.join(": "))
  .join("; ");

function parseSeeds(typed: string): Seed | Seed[] {
  if (!typed.includes(",")) return parseSeed(typed);
  if (list(typed).length === 0) throw new InputError("--seed has only commas");
  return list(typed).map(parseSeed);
}

/** Every key of a recipe is a flag too. */
function recipeOption(key: Key): Options {
  const flag = flagOf(key);
  const usual = DEFAULTS.find(([, settings]) => key in settings);
  const shown = key === "minutes" ? MINUTES : usual?.[1][key]?.toString() || undefined;
  const option = { ...text(HELP[key], shown), group: usual?.[0] ?? DEFAULTS[0][0] };
  const { type, items } = recipeSchema.properties[key] as {
    type: string;
    items?: { type: string };
  };
  const toNumber = number(flag, "").coerce;
  if (key === "red") Object.assign(option, { alias: "defender" });
  if (key === "blue") Object.assign(option, { alias: "attacker" });
  if (type === "boolean") return { ...option, type, requiresArg: false };
  if (key === "seed") return { ...option, coerce: parseSeeds };
  if (type === "array") {
    const toItem = items?.type === "string" ? String : toNumber;
    return { ...option, coerce: (typed) => list(typed).map<string | number>(toItem) };
  }
  return type === "string" ? option : { ...option, coerce: toNumber };
}

const KEYS = Object.keys(HELP) as Key[];

export default command(
  "train",
  "Train a policy with PPO or Q-learning, and write it as a bundle",
  (parser) =>
    parser.options({
      out: {
        ...text("The folder for the bundle, its checkpoint and its metrics"),
        demandOption: true,
      },
      recipe: text("A JSON file of settings, which flags override"),
      honeytokens: gameOptions.honeytokens,
      "self-play": {
        type: "boolean",
        describe: "Train both sides, each against a pool of the other's policies",
      },
      resume: { type: "boolean", describe: "Go on from the folder's checkpoint" },
      ...force,
      ...trainerOptions,
      python: playOptions.python,
      trust: playOptions.trust,
      ...(Object.fromEntries(KEYS.map((key) => [flagOf(key), recipeOption(key)])) as object),
    }),
  async (flags) => {
    const given = KEYS.map((key) => [key, (flags as Record<string, unknown>)[key]]);
    const patch: RecipePatch = Object.fromEntries(given.filter(([, value]) => value !== undefined));
    const { out, resume, force, honeytokens } = flags;
    const switchOn = (scenario?: string) => withHoneytokens(scenario, list(honeytokens ?? ""));
    if (honeytokens !== undefined) patch.scenario = patch.scenario?.map(switchOn) ?? [switchOn()];
    const machine = { python: flags.python, trust: flags.trust };
    const request = { out, recipeFile: flags.recipe, flags: patch, resume, force, machine };
    const seeds = Array.isArray(patch.seed) ? (patch.seed as Seed[]) : listedSeeds(request);
    if (flags.selfPlay) {
      if (seeds) throw new InputError("self-play takes one seed; run it once for each");
      const options = { backend: flags.backend, workers: flags.workers, signal: stopSignal() };
      return TRAINING_EXITS[await trainBothSides(request, options, flags)];
    }
    if (seeds) {
      const prepared = await prepareSeeds(request, seeds);
      using store = new Store(flags.db);
      const result = await trainSeeds(prepared, trainerOfMany(store, flags));
      printResult(flags, result, seedsReport(result));
      return TRAINING_EXITS[result.status];
    }
    const training = await prepareTraining(request);

    const display = trainingDisplay(training);
    using store = new Store(flags.db);
    const result = await train(training, store, {
      backend: flags.backend,
      workers: flags.workers,
      signal: stopSignal(),
      ...display,
    });
    const summary = display.finish(result);
    printResult(flags, result, summary);
    return TRAINING_EXITS[result.status];
  },
);
