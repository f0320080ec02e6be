import type { Bundle } from "../bundle/bundle.ts";
import { compileModule } from "../bundle/compile.ts";
import type { Limits } from "../limits.ts";
import { type CommandOptions, commandLaunch } from "../sandbox/command-launch.ts";
import { moduleLaunch } from "../sandbox/launch.ts";
import type { SandboxedProgram } from "../sandbox/remote-team.ts";
import { type PolicyProgram, readPolicy } from "./scored-policy.ts";

/** A submission, ready to start. Plain data. */
export type Program = SandboxedProgram | PolicyProgram;

export interface PreparedProgram {
  program: Program;
  /** The author's files and lines in a stack trace from the sandbox, innermost first. */
  locate(stack: string): string[];
  dispose(): void;
}

/** Builds or unpacks a bundle. */
export async function prepareProgram(
  bundle: Bundle,
  limits: Limits,
  options: CommandOptions,
): Promise<PreparedProgram> {
  const { manifest, files } = bundle;
  if ("policy" in manifest) {
    return {
      program: await readPolicy(bundle, manifest.policy),
      locate: () => [],
      dispose() {},
    };
  }
  if ("command" in manifest) {
    const { launch, dispose } = commandLaunch(manifest.command, files, options);
    return { program: { launch }, locate: () => [], dispose };
  }
  const { code, locate } = await compileModule(files, manifest.entry);
  return {
    program: { launch: moduleLaunch(limits), module: { code: Buffer.from(code), files } },
    locate,
    dispose() {},
  };
}

/** Throws a `SubmissionError` if the bundle's module or policy does not load. None of its code is run. */
export async function checkBuilds(bundle: Bundle): Promise<void> {
  const { manifest, files } = bundle;
  if ("entry" in manifest) await compileModule(files, manifest.entry);
  if ("policy" in manifest) await readPolicy(bundle, manifest.policy);
}

/** Throws an `InputError` if this machine lacks what the bundle needs, such as bubblewrap. */
export function checkMachine({ manifest, files }: Bundle, options: CommandOptions): void {
  if ("command" in manifest) commandLaunch(manifest.command, files, options).dispose();
}
