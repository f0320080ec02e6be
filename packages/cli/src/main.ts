import { readFileSync } from "node:fs";
import { SCENARIO_WARNING } from "@redoubt/arenas";
import { SubmissionError } from "@redoubt/runner";
import { InputError, installedPath, messageOf, printable } from "@redoubt/sim-core";
import yargs, { type Argv } from "yargs";
import { Exit } from "./command.ts";
import { once } from "./options.ts";
import { notify, printJson } from "./print/text.ts";

const COMMANDS: Record<string, () => Promise<{ default: (parser: Argv) => Argv }>> = {
  evaluate: () => import("./commands/evaluate.ts"),
  leaderboard: () => import("./commands/leaderboard.ts"),
  tournament: () => import("./commands/tournament.ts"),
  compare: () => import("./commands/compare.ts"),
  replay: () => import("./commands/replay.ts"),
  init: () => import("./commands/init.ts"),
  validate: () => import("./commands/validate.ts"),
  pack: () => import("./commands/pack.ts"),
  submit: () => import("./commands/submit.ts"),
  export: () => import("./commands/export.ts"),
  train: () => import("./commands/train.ts"),
  sweep: () => import("./commands/sweep.ts"),
  exploit: () => import("./commands/exploit.ts"),
  play: () => import("./commands/play.ts"),
  target: () => import("./commands/target.ts"),
  honeytokens: () => import("./commands/honeytokens.ts"),
  score: () => import("./commands/score.ts"),
  game: () => import("./commands/game.ts"),
  serve: () => import("./commands/serve.ts"),
  token: () => import("./commands/token.ts"),
  finalist: () => import("./commands/finalist.ts"),
  withdraw: () => import("./commands/withdraw.ts"),
  close: () => import("./commands/close.ts"),
  results: () => import("./commands/results.ts"),
  backup: () => import("./commands/backup.ts"),
  worker: () => import("./commands/worker.ts"),
  simulate: () => import("./commands/simulate.ts"),
  relay: () => import("./commands/relay.ts"),
};

const args = process.argv.slice(2);
const parser = yargs(args)
  .scriptName("redoubt")
  .usage("$0 <command>\n\nBuild, train and rank cyber-defence agents.")
  .version(JSON.parse(readFileSync(installedPath("package.json"), "utf8")).version)
  .alias("help", "h")
  .locale("en")
  .wrap(Math.min(110, process.stdout.columns ?? 110))
  .parserConfiguration({ "dot-notation": false })
  .strict()
  .recommendCommands()
  .demandCommand(1, "give a command")
  // Before any flag is turned into a list of its own.
  .middleware((flags) => {
    for (const [flag, value] of Object.entries(flags))
      if (!["_", "--", "bundles", "sources"].includes(flag)) once(flag, value);
  }, true)
  .fail((message, error) => {
    throw message ? new InputError(`${message.replace(/\s+/g, " ")}; see --help`) : error;
  });

/** A command loads only itself. Help, and a mistyped command, need them all. */
function commandsFor(first: string) {
  if (first === "--version") return [];
  return Object.hasOwn(COMMANDS, first) ? [COMMANDS[first]] : Object.values(COMMANDS);
}
for (const load of commandsFor(args[0])) (await load()).default(parser);

// Node's own form for a warning names its process and a flag of its own.
const [printAsNode] = process.listeners("warning");
process.removeAllListeners("warning").on("warning", (warning) => {
  if (warning.name === SCENARIO_WARNING) notify(`redoubt: warning: ${warning.message}`);
  else printAsNode?.(warning);
});

// A reader such as `head` may hang up early. Output that is lost in any other way is a failure.
process.stderr.on("error", () => {});
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  notify(`redoubt: its output cannot be written: ${error.message}`);
  process.once("exit", () => {
    process.exitCode ||= Exit.Failed;
  });
});

try {
  await parser.parseAsync();
} catch (error) {
  const isSubmissions = error instanceof SubmissionError;
  if (isSubmissions && args.includes("--json"))
    printJson({ status: error.status, message: error.message });
  else
    console.error(
      `redoubt: ${isSubmissions ? `${error.status}: ` : ""}${printable(messageOf(error))}`,
    );
  if (process.env.REDOUBT_DEBUG) console.error(error);
  process.exitCode = error instanceof InputError ? Exit.BadInput : Exit.Failed;
}
