import { ARENA_NAMES } from "@redoubt/arenas";
import { LANGUAGES, PLACEHOLDER_TEAM, starterBundle, writeNew } from "@redoubt/league";
import { printable } from "@redoubt/sim-core";
import { command } from "../command.ts";
import { choice, force, json, text } from "../options.ts";
import { printResult } from "../print/text.ts";

export default command(
  "init [folder]",
  "Write a working bundle to start from",
  (parser) =>
    parser
      .positional("folder", { type: "string", default: "my-agent", describe: "Also its name" })
      .options({
        language: choice("The agent's language", LANGUAGES),
        arena: {
          ...text("What the agent plays", `its side's, or ${ARENA_NAMES[0]}`),
          choices: ARENA_NAMES,
        },
        side: text("The side that it plays, such as red or defender", "the arena's first"),
        team: { ...text("Your team's name"), default: PLACEHOLDER_TEAM },
        ...force,
        ...json,
      }),
  async ({ folder, language, team, arena, side, ...flags }) => {
    writeNew(await starterBundle(folder, { language, team, arena, side }), flags.force);
    const python = language === "python" ? " --python <an environment with numpy>" : "";
    const news = `Wrote ${folder}. Score it with: redoubt evaluate ${JSON.stringify(folder)}${python}`;
    printResult(flags, { folder, language }, printable(news));
  },
);
