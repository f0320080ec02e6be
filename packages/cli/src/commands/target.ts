import { join } from "node:path";
import { buildHarness } from "@redoubt/arenas";
import { checkNew, writeNew } from "@redoubt/league";
import { counted, printable } from "@redoubt/sim-core";
import { command, Exit } from "../command.ts";
import { force, json, number, text } from "../options.ts";
import { printJson } from "../print/text.ts";

const MODULE = "target.wasm";
const INPUT_SIZE = 1024;

export default command(
  "target <sources..>",
  "Build a libFuzzer harness into a scenario",
  (parser) =>
    parser
      .parserConfiguration({ "dot-notation": false, "populate--": true })
      .positional("sources", {
        type: "string",
        array: true,
        demandOption: true,
        describe: "C files, one of which has LLVMFuzzerTestOneInput",
      })
      .options({
        out: { ...text(`A folder for scenario.json and ${MODULE}`), demandOption: true },
        dict: text("A dictionary in the format of AFL and libFuzzer"),
        "input-size": number("input-size", "The most bytes and tokens in an input", INPUT_SIZE),
        clang: { ...text("The compiler's name or path"), default: "clang" },
        ...force,
        ...json,
      })
      .epilogue("What follows -- goes to clang, as in: -- -I include -D NDEBUG"),
  async ({ sources, out, dict, inputSize = INPUT_SIZE, clang, ...flags }) => {
    const [scenarioPath, modulePath] = ["scenario.json", MODULE].map((name) => join(out, name));
    checkNew([scenarioPath, modulePath], flags.force);
    const { module, scenario, functions, tokens } = await buildHarness(sources, MODULE, {
      dictionary: dict,
      inputSize,
      clang,
      flags: ((flags["--"] ?? []) as unknown[]).map(String),
      onOutput: (output) => process.stderr.write(output),
    });
    const files = new Map<string, string | Uint8Array>([
      [modulePath, module],
      [scenarioPath, `${JSON.stringify(scenario, null, 2)}\n`],
    ]);
    writeNew(files, flags.force);
    if (flags.json) printJson({ scenario: scenarioPath, functions, tokens });
    else {
      const contents = `${counted(functions, "function")} and ${counted(tokens, "token")}`;
      const next = `redoubt evaluate mutator --scenario ${JSON.stringify(scenarioPath)} --out finds`;
      console.log(printable(`Wrote ${scenarioPath}, with ${contents}. Fuzz it with: ${next}`));
    }
    return Exit.Done;
  },
);
