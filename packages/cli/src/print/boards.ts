import {
  type Board,
  boardsAsCsv,
  boardsAsMarkdown,
  crossTablesOf,
  describeSuite,
  type Format,
  notesOf,
  tableOf,
} from "@redoubt/league";
import { printable } from "@redoubt/sim-core";
import chalk from "chalk";
import { printJson, terminalTable } from "./text.ts";

function terminal(boards: readonly Board[]): string {
  if (boards.length === 0) return 'No stored run matches. "redoubt evaluate <bundle>" stores one.';
  const sections = boards.map((board) => {
    const table = tableOf(board);
    const body =
      table.rows.length > 0
        ? terminalTable(table)
        : 'No entries yet. "redoubt submit <bundle>" adds one.';
    return [
      ...crossTablesOf(board).map(
        (cross) => `${chalk.bold(cross.title)}\n${terminalTable(cross.table)}\n`,
      ),
      chalk.bold(printable(describeSuite(board))),
      body,
      ...notesOf(board).map((note) => chalk.dim(note)),
    ].join("\n");
  });
  return sections.join("\n\n");
}

const TEXT_FORMATS = { table: terminal, csv: boardsAsCsv, markdown: boardsAsMarkdown };

export function printBoards(boards: readonly Board[], format: Format): void {
  if (format === "json") printJson({ boards });
  else console.log(TEXT_FORMATS[format](boards));
}
