import { appendFileSync } from "node:fs";
import { checkNew, writeWhole } from "@redoubt/league";
import { type ActionReport, Organiser, readOutline } from "@redoubt/live-scorer";
import { InputError, printable } from "@redoubt/sim-core";
import { Store, type StoreAccess } from "@redoubt/store";
import type { Argv } from "yargs";
import { command } from "../command.ts";
import { choice, db, force, format, json, text } from "../options.ts";
import { GAME_TABLES, gameTable } from "../print/game-tables.ts";
import { notify, printResult } from "../print/text.ts";

interface GameFlags {
  game: string;
  db: string;
  json?: boolean;
}

const given = (describe: string) => ({ type: "string", demandOption: true, describe }) as const;
const reason = text("Why, in words for the scoreboard");
const TEAM = given("A team's name");

const onGame = (parser: Argv) =>
  parser.positional("game", given("The path of a game file")).options({ ...db, ...json });

function wholeNumber(what: string, typed: string): number {
  if (/^[+-]?\d+$/.test(typed)) return Number(typed);
  throw new InputError(`${what} must be a whole number, not ${JSON.stringify(typed)}`);
}

/** A game that should have begun and is not stored means a wrong --db, where a pause would stop nothing. */
function open(flags: GameFlags, access: StoreAccess) {
  const game = readOutline(flags.game);
  const isAhead = access === "write" && Date.now() < game.schedule.start;
  const store = new Store(flags.db, isAhead ? "create" : access);
  const stored = store.liveGame(game.name);
  if (stored.terms() === undefined) {
    const news = `${flags.db} has no game called ${JSON.stringify(game.name)}`;
    if (!isAhead) throw new InputError(`${news}; give the --db that "redoubt score" was given`);
    notify(`${news} yet. Give "redoubt score" the same --db.`);
  }
  const organiser = new Organiser(game, store);
  return { organiser, stored, [Symbol.dispose]: () => store[Symbol.dispose]() };
}

async function act(
  flags: GameFlags,
  action: (organiser: Organiser) => ActionReport | Promise<ActionReport>,
): Promise<undefined> {
  using game = open(flags, "write");
  const done = await action(game.organiser);
  printResult(flags, done, printable(done.text));
}

/** As fast as they are read, and until the reader hangs up. */
async function printAll(pieces: Iterable<string>): Promise<undefined> {
  for (const piece of pieces)
    if (await new Promise((written) => process.stdout.write(piece, written))) return;
}

const ACTIONS = [
  command(
    "pause <game>",
    "Check nothing and pay nothing, until the game is resumed",
    (parser) => onGame(parser).options({ reason }),
    (flags) => act(flags, (organiser) => organiser.pause(flags.reason)),
  ),
  command("resume <game>", "End a pause", onGame, (flags) =>
    act(flags, (organiser) => organiser.resume()),
  ),
  command(
    "adjust <game> <team> <points>",
    "Give a team points, or take some away",
    (parser) =>
      onGame(parser)
        .positional("team", TEAM)
        .positional("points", given("Such as 50 or -50"))
        .options({ reason: { ...reason, demandOption: true } }),
    (flags) =>
      act(flags, (organiser) =>
        organiser.adjust(flags.team, wholeNumber("the points", flags.points), flags.reason),
      ),
  ),
  command(
    "void <game> <round>",
    "Take a scored round's points out of the totals",
    (parser) =>
      onGame(parser)
        .positional("round", given("Its number"))
        .options({ reason, undo: { type: "boolean", describe: "Let a void round count again" } }),
    (flags) =>
      act(flags, (organiser) =>
        organiser.rule(
          flags.undo ? "restore" : "void",
          wholeNumber("the round", flags.round),
          flags.reason,
        ),
      ),
  ),
  command("reload <game>", "Read the game file and the targets again", onGame, (flags) =>
    act(flags, async (organiser) => {
      const { isRunning, ...done } = await organiser.reload(flags.db);
      if (!isRunning) notify("No daemon is scoring this game. The next one will read these files.");
      return done;
    }),
  ),
  command(
    "rename <game> <team> <name>",
    "Give a team a new name; it keeps its points and its claims",
    (parser) => onGame(parser).positional("team", TEAM).positional("name", given("Its new name")),
    (flags) => act(flags, (organiser) => organiser.rename(flags.team, flags.name)),
  ),
  command(
    "export <game>",
    "Give the ranking, the rounds, every check's result or your actions",
    (parser) =>
      onGame(parser).options({
        of: choice("Which table", GAME_TABLES),
        format: {
          ...format.format,
          default: undefined,
          defaultDescription: "table; with --out, csv",
        },
        out: text("A file to write"),
        ...force,
      }),
    async (flags) => {
      const { out } = flags;
      checkNew(out === undefined ? [] : [out], flags.force);
      using game = open(flags, "read");
      const chosen = flags.json ? "json" : (flags.format ?? (out === undefined ? "table" : "csv"));
      const pieces = gameTable(game.organiser.reports, game.stored, flags.of, chosen);
      if (out === undefined) return await printAll(pieces);
      writeWhole(out, (draft) => {
        for (const piece of pieces) appendFileSync(draft, piece);
      });
      notify(`Wrote ${out}`);
    },
  ),
];

export default (parser: Argv) =>
  parser.command("game", "Pause, correct or export a live game", (actions) =>
    ACTIONS.reduce((all, add) => add(all), actions).demandCommand(1, "say what to do to the game"),
  );
