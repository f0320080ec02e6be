import { createInterface } from "node:readline";
import { InputError, type Playthrough } from "@redoubt/sim-core";

const HELP = ["look: what you know", "help: this list", "quit: end the episode"];

interface Printer {
  say(lines: readonly string[]): void;
  report(step: ReturnType<Playthrough["step"]>): void;
  isJson?: boolean;
}

/** Words with spaces between; quotes make one word of what they hold. */
const wordsOf = (line: string) =>
  [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );

/** Reads actions from standard input until the episode or the input ends. A mistyped one costs no step. */
export async function playAtPrompt(
  game: Playthrough,
  { say, report, isJson }: Printer,
): Promise<void> {
  const lines = createInterface({
    input: process.stdin,
    output: process.stdin.isTTY ? (isJson ? process.stderr : process.stdout) : undefined,
    completer(line: string) {
      const start = line.slice(line.lastIndexOf(" ") + 1);
      return [game.names().filter((name) => name.startsWith(start)), start];
    },
  });
  const help = [
    "Type one of these; Tab completes names.",
    ...[...game.help, ...HELP].map((line) => `  ${line}`),
  ];
  say([...help, "", ...game.describe()]);
  lines.prompt();
  for await (const line of lines) {
    const words = wordsOf(line.normalize());
    const first = words[0]?.toLowerCase();
    if (first === "quit" || first === "exit") break;
    try {
      if (first === "help" || first === "?") say(help);
      else if (first === "look") say(game.describe());
      else if (first !== undefined) report(game.step(game.parse(words)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      say([error.message]);
    }
    if (game.isOver) break;
    if (process.stdin.isTTY) lines.prompt();
  }
  lines.close();
}
