import type { ArgumentsCamelCase, Argv } from "yargs";

export enum Exit {
  Done = 0,
  /** A submission or a check failed. */
  Failed = 1,
  BadInput = 2,
  Interrupted = 130,
}

/** Describes a subcommand, and returns what adds it to the parser. `run` returns nothing if all went well. */
export function command<Flags>(
  usage: string,
  summary: string,
  declare: (parser: Argv) => Argv<Flags>,
  run: (flags: ArgumentsCamelCase<Flags>) => Promise<Exit | undefined>,
): (parser: Argv) => Argv {
  return (parser) =>
    parser.command(usage, summary, declare, async (flags) => {
      skipHelpLayout(parser);
      process.exitCode = await run(flags);
    });
}

/** yargs lays out a command's help whenever it runs it, for a failure that we word ourselves. That is slow. */
function skipHelpLayout(parser: Argv): void {
  const internals = parser as unknown as { getInternalMethods(): { getUsageInstance(): object } };
  Object.assign(internals.getInternalMethods().getUsageInstance(), { cacheHelpMessage() {} });
}

export const BUNDLE = {
  type: "string",
  demandOption: true,
  describe: "A shipped name, a folder or a zip",
} as const;

export const STORED_BUNDLE = {
  ...BUNDLE,
  describe: "A shipped name, a folder, a zip, or a stored name or hash",
};

export const ENTRY = { ...BUNDLE, describe: "An entry's name, or the start of its hash" };

/** Ctrl-C asks the command to finish in good order. Pressed again later, it ends it at once. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = () => {
    controller.abort();
    // Under npm, one press arrives twice.
    setTimeout(() => process.off("SIGINT", stop).off("SIGTERM", stop), 1000).unref();
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  return controller.signal;
}
