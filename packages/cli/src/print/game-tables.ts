import { csvOf, type Format, markdownOf } from "@redoubt/league";
import type { Reports } from "@redoubt/live-scorer";
import type { LiveGame } from "@redoubt/store";
import { jsonOf, terminalTable } from "./text.ts";

interface GameTable {
  columns: string[];
  /** In batches, since a long game's results would not fit in memory. */
  rows(reports: Reports, stored: LiveGame): Iterable<object[]>;
}

const NUMBERS = ["rank", "total", "earned", "adjusted", "round", "points", "value"];

function* eachRound(reports: Reports) {
  const count = reports.roundCount();
  for (let round = 0; round < count; round++) yield reports.summariesAfter(round - 1, 1)[0];
}

const TABLES = {
  scores: {
    columns: ["rank", "team", "total", "earned", "adjusted"],
    rows: (reports) => [
      reports.scores().map((score) => ({ ...score, earned: score.total - score.adjusted })),
    ],
  },
  rounds: {
    columns: ["round", "status", "instant", "team", "points"],
    rows: (reports) =>
      eachRound(reports).map(({ points, ...round }) =>
        round.instant === null
          ? [round]
          : Object.entries(points).map(([team, won]) => ({ ...round, team, points: won })),
      ),
  },
  results: {
    columns: [
      ...["round", "status", "target", "service", "value", "optional", "up", "reason", "owner"],
      ...["note", "reply"],
    ],
    rows: (reports, stored) =>
      eachRound(reports).map(({ round, status }) =>
        reports
          .named(stored.checkedResultsOf(round))
          .map((result) => ({ round, status, service: result.id, ...result })),
      ),
  },
  actions: {
    columns: ["time", "kind", "round", "team", "points", "reason", "text"],
    rows: (reports) => [reports.actions()],
  },
} satisfies Record<string, GameTable>;

export const GAME_TABLES = Object.keys(TABLES) as (keyof typeof TABLES)[];

/** The pieces of one of a game's tables, as text. */
export function* gameTable(
  reports: Reports,
  stored: LiveGame,
  name: keyof typeof TABLES,
  format: Format,
): Iterable<string> {
  const { columns, rows }: GameTable = TABLES[name];
  const batches = Iterator.from(rows(reports, stored)).filter((batch) => batch.length > 0);
  const cellOf = (row: object, column: string) => (row as Record<string, unknown>)[column] ?? null;
  if (format === "csv") {
    const header = csvOf([], columns);
    yield header;
    yield* batches.map((batch) => csvOf(batch, columns).slice(header.length));
  } else if (format === "json") {
    const recordOf = (row: object) =>
      jsonOf(Object.fromEntries(columns.map((column) => [column, cellOf(row, column)])));
    yield `{"${name}":[`;
    yield* batches.map((batch, place) => (place > 0 ? "," : "") + batch.map(recordOf).join());
    yield "]}";
  } else {
    yield (format === "table" ? terminalTable : markdownOf)({
      header: columns.map((column) => column[0].toUpperCase() + column.slice(1)),
      align: columns.map((column) => (NUMBERS.includes(column) ? "r" : "l")).join(""),
      rows: [...batches]
        .flat()
        .map((row) => columns.map((column) => String(cellOf(row, column) ?? ""))),
    });
  }
  yield "\n";
}
