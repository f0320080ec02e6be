import { chooseGame, playScript } from "@redoubt/league";
import { printable } from "@redoubt/sim-core";
import { command } from "../command.ts";
import { gameOptions, json, runChoice, seed, text } from "../options.ts";
import { printJson } from "../print/text.ts";

export default command(
  "play",
  "Play a scenario of one agent yourself, at a prompt or from a script",
  (parser) =>
    parser.options({
      ...gameOptions,
      scenario: { ...gameOptions.scenario, defaultDescription: "toy-ctf" },
      script: text("A JSON file with a list of actions"),
      ...seed,
      ...json,
    }),
  async (flags) => {
    const choice = runChoice(flags);
    const scenario = choice.scenario ?? "toy-ctf";
    const game = (await chooseGame({ ...choice, scenario })).game.playByHand(choice.seed ?? 0);
    const steps: object[] = [];
    const say = (lines: readonly string[]) =>
      (flags.json ? console.error : console.log)(lines.map(printable).join("\n"));
    const isQuiet = flags.json && flags.script !== undefined;
    const report = ({ result, story }: ReturnType<typeof game.step>) => {
      steps.push(result);
      if (!isQuiet) say(story);
    };

    try {
      if (flags.script !== undefined)
        for (const step of playScript(game, flags.script)) report(step);
      else
        await (await import("../prompt.ts")).playAtPrompt(game, {
          say,
          report,
          isJson: flags.json,
        });
      if (!isQuiet) say(game.summarise());
    } finally {
      // A script that goes wrong still shows how far it came.
      if (flags.json) printJson({ steps });
    }
  },
);
