import { readFileSync } from "node:fs";
import { SCENARIO_WARNING } from "@redoubt/arenas";
import { printable } from "@redoubt/league";
import { SubmissionError } from "@redoubt/runner";
import { InputError, installedPath, messageOf } from "@redoubt/sim-core";
import yargs from "yargs";
import { Exit } from "./command.ts";
import { close } from "./commands/close.ts";
import { compare } from "./commands/compare.ts";
import { evaluate } from "./commands/evaluate.ts";
import { honeytokens } from "./commands/honeytokens.ts";
import { init } from "./commands/init.ts";
import { leaderboard } from "./commands/leaderboard.ts";
import { pack } from "./commands/pack.ts";
import { play } from "./commands/play.ts";
import { replay } from "./commands/replay.ts";
import { score } from "./commands/score.ts";
import { serve } from "./commands/serve.ts";
import { simulate } from "./commands/simulate.ts";
import { submit } from "./commands/submit.ts";
import { token } from "./commands/token.ts";
import { train } from "./commands/train.ts";
import { validate } from "./commands/validate.ts";
import { worker } from "./commands/worker.ts";
import { once } from "./options.ts";
import { notify, printJson } from "./print/text.ts";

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
      if (flag !== "_" && flag !== "bundles") once(flag, value);
  }, true)
  .fail((message, error) => {
    throw message ? new InputError(`${message.replace(/\s+/g, " ")}; see --help`) : error;
  });
const commands = [
  ...[evaluate, leaderboard, compare, replay, init, validate, pack, submit, train],
  ...[play, honeytokens, score, serve, token, close, worker, simulate],
];
for (const add of commands) add(parser);

// Node's own form for a warning names its process and a flag of its own.
const [printAsNode] = process.listeners("warning");
process.removeAllListeners("warning").on("warning", (warning) => {
  if (warning.name === SCENARIO_WARNING) notify(`redoubt: warning: ${warning.message}`);
  else printAsNode?.(warning);
});

// A reader such as `head` may hang up early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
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
