import { relative, resolve } from "node:path";
import { admit, shortHash, writeNew } from "@redoubt/league";
import { locateBundle, readBundle, zipBundle } from "@redoubt/runner";
import { counted, printable } from "@redoubt/sim-core";
import { BUNDLE, command } from "../command.ts";
import { force, json, text } from "../options.ts";
import { printResult } from "../print/text.ts";

export default command(
  "pack <bundle>",
  "Check a bundle and zip it",
  (parser) =>
    parser
      .positional("bundle", BUNDLE)
      .options({ out: text("The zip to write", "<bundle>.zip"), ...force, ...json }),
  async (flags) => {
    const path = flags.out ?? relative(".", `${resolve(flags.bundle)}.zip`);
    const { bundle } = await admit(await readBundle(locateBundle(flags.bundle), [path]));
    writeNew(new Map([[path, await zipBundle(bundle)]]), flags.force);
    const files = [...bundle.files.keys()];
    const news = `Wrote ${path}: ${counted(files.length, "file")}, bundle ${shortHash(bundle.hash)}`;
    printResult(flags, { path, bundle: bundle.hash, files }, printable(news));
  },
);
