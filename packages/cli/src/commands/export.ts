import { join, resolve } from "node:path";
import { cyborgSubmission, onnxOfPolicy } from "@redoubt/export";
import { writeNew } from "@redoubt/league";
import { locateBundle, readBundle } from "@redoubt/runner";
import { InputError, printable } from "@redoubt/sim-core";
import { BUNDLE, command } from "../command.ts";
import { force, json, limitsFrom, playOptions, text } from "../options.ts";
import { printResult } from "../print/text.ts";

const { workers: _, ...runningOptions } = playOptions;

export default command(
  "export <bundle>",
  "Write a defender as a CybORG submission, or a policy's network as ONNX",
  (parser) =>
    parser.positional("bundle", BUNDLE).options({
      to: { choices: ["cyborg", "onnx"], demandOption: true, describe: "What to write" },
      out: { ...text("The submission's folder, or the ONNX file"), demandOption: true },
      scenario: text("For ONNX, the scenario that the policy was trained on", "the bundle's"),
      ...runningOptions,
      ...force,
      ...json,
    }),
  async (flags) => {
    const { to, out, scenario, python, trust } = flags;
    if (to === "cyborg" && scenario !== undefined)
      throw new InputError("CybORG plays only cage4; leave out --scenario");
    const bundle = await readBundle(locateBundle(flags.bundle), [out]);
    const files = new Map<string, string | Uint8Array>();
    if (to === "onnx") files.set(out, await onnxOfPolicy(bundle, { scenario }));
    else {
      const options = { python: python && resolve(python), trust, limits: limitsFrom(flags) };
      for (const [name, contents] of await cyborgSubmission(bundle, options))
        files.set(join(out, name), contents);
    }
    writeNew(files, flags.force);
    const paths = [...files.keys()];
    const news = printable(`Wrote ${paths.join(", ")}`);
    printResult(flags, { bundle: bundle.hash, files: paths }, news);
  },
);
