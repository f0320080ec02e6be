import { printable } from "@redoubt/sim-core";
import { stringify } from "csv-stringify/sync";
import { markdownTable } from "markdown-table";

export interface Table {
  header: string[];
  /** For each column, `l` or `r`. */
  align: string;
  rows: string[][];
}

export type Format = "table" | "csv" | "markdown" | "json";

/** Users' text, with nothing in it that Markdown would act on. */
export const inMarkdown = (text: string) =>
  printable(text).replace(/[\\`*_[\]<>|&~!$@]|:(?=\S)|(?<=www)\./gi, "\\$&");

export function markdownOf({ header, align, rows }: Table): string {
  return markdownTable([header, ...rows.map((row) => row.map(inMarkdown))], { align: [...align] });
}

export function csvOf(records: object[], columns: string[]): string {
  return stringify(records, {
    header: true,
    columns,
    // The mark tells Excel that this is UTF-8.
    bom: true,
    // Quoted, or a spreadsheet that splits at semicolons would find a formula in mid-cell.
    quoted_match: /;/,
    escape_formulas: true,
    cast: {
      string: (text) => printable(text).trimStart(),
      boolean: String,
      // A negative score is a number, not a formula.
      number: (value) => ({ value: String(value), escape_formulas: false }),
    },
  }).trimEnd();
}
