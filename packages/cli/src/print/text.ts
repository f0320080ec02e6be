import chalk from "chalk";
import stringWidth from "string-width";

/** Users' text with control and direction characters spelt out, so that it cannot drive a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export const points = (value: number) => (Math.abs(value) < 0.05 ? "0.0" : value.toFixed(1));
export const signedPoints = (value: number) => (value >= 0.05 ? "+" : "") + points(value);
export const interval = ([low, high]: readonly number[]) => `${points(low)} to ${points(high)}`;
export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const shortHash = (hash: string) => hash.slice(0, 8);
/** A figure such as `zone:office_network_subnet`, without its prefix. */
export const partName = (figure: string) => figure.replace(/^\w+:/, "");

export interface Table {
  header: string[];
  /** For each column, `l` or `r`. */
  align: string;
  rows: string[][];
}

export function terminalTable({ header, align, rows }: Table): string {
  const lines = [header, ...rows].map((row) => row.map(printable));
  const widthOf = (cell: string) => (/^[ -~]*$/.test(cell) ? cell.length : stringWidth(cell));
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

export function printJson(value: unknown): void {
  // JSON leaves these characters as they are, and a terminal would obey them.
  console.log(JSON.stringify(value).replace(/[\u007f-\u009f]/g, printable));
}

/** An agent's console output, on standard error. */
export function printLog(name: string, log = ""): void {
  if (log === "") return;
  const lines = log.replace(/\r?\n$/, "").split(/\r?\n/);
  console.error(
    lines.map((line) => `${printable(name)}| ${printable(line.replaceAll("\t", "  "))}`).join("\n"),
  );
}
