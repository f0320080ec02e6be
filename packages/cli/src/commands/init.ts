import { ARENA_NAMES } from "@redoubt/arenas";
import { LANGUAGES, PLACEHOLDER_TEAM, starterBundle, writeNew } from "@redoubt/league";
import { printable } from "@redoubt/sim-core";
import { command, Exit } from "../command.ts";
import { force, json, text } from "../options.ts";
import { printJson } from "../print/text.ts";

export default command(
  "init [folder]",
  "Write a working bundle to start from",
  (parser) =>
    parser
      .positional("folder", {
        type: "string",
        default: "my-agent",
        describe: "Also the bundle's name",
      })
      .options({
        language: {
          choices: LANGUAGES,
          default: LANGUAGES[0] as (typeof LANGUAGES)[number],
          describe: "The agent's language",
        },
        arena: {
          choices: ARENA_NAMES,
          default: ARENA_NAMES[0],
          describe: "What the agent plays",
        },
        team: { ...text("Your team's name"), default: PLACEHOLDER_TEAM },
        ...force,
        ...json,
      }),
  async ({ folder, language, team, arena, ...flags }) => {
    writeNew(await starterBundle(folder, { language, team, arena }), flags.force);
    const python = language === "python" ? " --python <an environment with numpy>" : "";
    if (flags.json) printJson({ folder, language });
    else
      console.log(
        printable(
          `Wrote ${folder}. Score it with: redoubt evaluate ${JSON.stringify(folder)}${python}`,
        ),
      );
    return Exit.Done;
  },
);
