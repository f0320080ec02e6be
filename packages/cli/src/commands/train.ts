import { BACKENDS } from "@redoubt/policy";
import { parseSeed } from "@redoubt/sim-core";
import { DEFAULT_SETTINGS, type RecipePatch, recipeSchema } from "@redoubt/trainer/recipe";
import type { Options } from "yargs";
import { command, Exit, stopSignal } from "../command.ts";
import { db, force, json, list, number, text, withStore } from "../options.ts";
import { printJson } from "../print/text.ts";

type Key = Exclude<keyof RecipePatch, "description">;

const HELP: Record<Key, string> = {
  minutes: "The budget, in minutes",
  steps: "The budget, in steps of all agents together",
  network: "per-host or flat",
  scenario: "Scenarios to mix, with commas between",
  red: "Red strategies to mix; by default each scenario's own",
  wrappers: "Wrappers' names",
  seed: "A number or any text",
  name: "The bundle's name; by default the folder's",
  team: "The bundle's team",
  hidden: "The width of each hidden layer",
  episodesPerUpdate: "Episodes played for each update",
  epochs: "Passes over an update's decisions",
  minibatches: "Steps of the optimiser in each pass",
  learningRate: "Adam's, at the start",
  schedule: "How that and the entropy bonus fall: linear, cosine or constant",
  discount: "For each tick",
  gaeLambda: "For each tick",
  clip: "How far an update may change an action's odds",
  entropyBonus: "The weight of the entropy, at the start",
  valueWeight: "The weight of the value loss",
  maxGradientNorm: "Longer gradients are cut to this",
  reward: "own (each agent's area) or team",
  rewardScale: "Rewards are multiplied by this",
  evaluateEvery: "Updates between evaluations",
  evaluationEpisodes: "Episodes in each evaluation",
};

const flagOf = (key: string) => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** Every key of a recipe is a flag too. */
function recipeOption(key: Key): Options {
  const flag = flagOf(key);
  const defaults = Object.values(DEFAULT_SETTINGS).map((settings: RecipePatch) => settings[key]);
  const [usual, flat] = defaults.map((value) => value?.toString() || undefined);
  const shown = usual === flat || key === "network" ? usual : `${usual}; flat: ${flat}`;
  const option = { ...text(HELP[key], key === "minutes" ? "10" : shown), group: "Recipe:" };
  const { type, items } = recipeSchema.properties[key];
  const toNumber = number(flag, "").coerce;
  if (key === "seed") return { ...option, coerce: parseSeed };
  if (type === "array") {
    const toItem = items.type === "string" ? String : toNumber;
    return { ...option, coerce: (typed) => list(typed).map<string | number>(toItem) };
  }
  return type === "string" ? option : { ...option, coerce: toNumber };
}

const KEYS = Object.keys(HELP) as Key[];
const EXITS = { done: Exit.Done, diverged: Exit.Failed, interrupted: Exit.Interrupted };

export const train = command(
  "train",
  "Train a policy with PPO, and write it as a bundle",
  (parser) =>
    parser.options({
      out: {
        ...text("The folder for the bundle, its checkpoint and its metrics"),
        demandOption: true,
      },
      recipe: text("A JSON file of settings, which flags override"),
      resume: { type: "boolean", describe: "Go on from the folder's checkpoint" },
      ...force,
      backend: { ...text("TensorFlow's backend", "native if it loads"), choices: BACKENDS },
      workers: number("workers", "How many threads", "all cores"),
      ...db,
      ...json,
      ...(Object.fromEntries(KEYS.map((key) => [flagOf(key), recipeOption(key)])) as object),
    }),
  async (flags) => {
    const trainer = await import("@redoubt/trainer");
    const { trainingDisplay } = await import("../print/training.ts");
    const given = KEYS.map((key) => [key, (flags as Record<string, unknown>)[key]]);
    const run = await trainer.prepareRun({
      out: flags.out,
      recipeFile: flags.recipe,
      flags: Object.fromEntries(given.filter(([, value]) => value !== undefined)),
      resume: flags.resume,
      force: flags.force,
    });

    const display = trainingDisplay(run);
    const result = await withStore(flags.db, true, (store) =>
      trainer.train(run, store, {
        backend: flags.backend,
        workers: flags.workers,
        signal: stopSignal(),
        ...display,
      }),
    );
    const summary = display.finish(result);
    if (flags.json) printJson(result);
    else console.log(summary);
    return EXITS[result.status];
  },
);
