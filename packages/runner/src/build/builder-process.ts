// The child process that parses a bundle's bytes, so that whatever they provoke happens to it alone.
import { pathToFileURL } from "node:url";
import { installedPath } from "@redoubt/sim-core";
import { transform } from "esbuild";
import type { Bundle } from "../bundle/bundle.ts";
import { type Failure, failureOf } from "../failure.ts";
import { type CompiledModule, compileModule } from "./compile.ts";

export type Answer = "begun" | { module?: CompiledModule } | { failure: Failure };

const answer = (message: Answer) => new Promise((sent) => process.send?.(message, sent));

const checkCompiler = () => transform("");

/** Whatever goes wrong before "begun" is the machine's fault, and whatever follows is the bundle's. */
async function fulfil(bundle: Bundle): Promise<Answer> {
  const { manifest, files } = bundle;
  if ("entry" in manifest) {
    await checkCompiler();
    await answer("begun");
    return { module: await compileModule(files, manifest.entry) };
  }
  const { href } = pathToFileURL(installedPath("dist/policy-check.js"));
  const { checkPolicy }: typeof import("./policy-check.ts") = await import(href);
  await answer("begun");
  return checkPolicy(bundle);
}

process.on("message", async (bundle: Bundle) =>
  answer(await fulfil(bundle).catch((error) => ({ failure: failureOf(error) }))),
);
// Starts it before the first bundle comes.
checkCompiler();
process.on("disconnect", () => process.exit());
