import { logLines, type Table } from "@redoubt/league";
import { printable } from "@redoubt/sim-core";
import chalk from "chalk";
import widthOf from "./width.ts";

export function terminalTable({ header, align, rows }: Table): string {
  const lines = [header, ...rows].map((row) => row.map(printable));
  const widths = header.map((_, column) =>
    lines.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? "")), 0),
  );
  const [top, ...body] = lines.map((row) =>
    row
      .map((cell, column) => {
        const gap = " ".repeat(widths[column] - widthOf(cell));
        return align[column] === "r" ? gap + cell : cell + gap;
      })
      .join("  ")
      .trimEnd(),
  );
  return [chalk.dim(top), ...body].join("\n");
}

/** JSON leaves some control characters as they are, and a terminal would obey them. */
export const jsonOf = (value: unknown) =>
  JSON.stringify(value).replace(/[\u007f-\u009f]/g, printable);

export const printJson = (value: unknown) => console.log(jsonOf(value));

/** A command's result: as data under `--json`, and otherwise as text. */
export const printResult = ({ json }: { json?: boolean }, data: unknown, text: string) =>
  console.log(json ? jsonOf(data) : text);

/** An agent's console output, on standard error. */
export function printLog(name: string, log = ""): void {
  if (log === "") return;
  const lines = logLines(log.replace(/\r?\n$/, ""));
  console.error(lines.map((line) => `${printable(name)}| ${line}`).join("\n"));
}

/** News that is no result, on standard error. */
export function notify(message: string): void {
  console.error(printable(message));
}
