import { build } from "../build/builder.ts";
import type { CompiledModule } from "../build/compile.ts";
import { locate } from "../build/locate.ts";
import type { Bundle } from "../bundle/bundle.ts";
import { isChallenge } from "../bundle/challenge.ts";
import { checkCommand } from "../bundle/command.ts";
import type { Limits } from "../limits.ts";
import { type CommandOptions, commandLaunch } from "../sandbox/command-launch.ts";
import { moduleLaunch } from "../sandbox/launch.ts";
import type { SandboxedProgram } from "../sandbox/remote-team.ts";
import { type PolicyProgram, readPolicy } from "./scored-policy.ts";

/** A submission, ready to start. Plain data. */
export type Program = SandboxedProgram | PolicyProgram;

/** An entry's program, and that of the bundle that it meets, if it meets one. Plain data. */
export interface Programs {
  own: Program;
  opponent?: { side: string; program: Program };
}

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
    return { program: { launch, playsInTurn: isChallenge(manifest) }, locate: () => [], dispose };
  }
  const built = await build(bundle, limits);
  const { code, sourceMap } = built as CompiledModule;
  return {
    program: { launch: moduleLaunch(limits), module: { code, files } },
    locate: (stack) => locate(stack, sourceMap),
    dispose() {},
  };
}

/** Throws a `SubmissionError` if no machine could start the bundle. None of its code is run. */
export async function checkBuilds(bundle: Bundle, limits: Limits): Promise<void> {
  if ("command" in bundle.manifest) checkCommand(bundle.manifest.command, bundle.files);
  else await build(bundle, limits);
}

/**
 * Throws an `InputError` if this machine lacks what every such bundle needs, such as bubblewrap, and a
 * `SubmissionError` if it lacks the program that this one names.
 */
export function checkMachine({ manifest, files }: Bundle, options: CommandOptions): void {
  if ("command" in manifest) commandLaunch(manifest.command, files, options).dispose();
}
