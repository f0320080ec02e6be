import {
  type Board,
  describeTerms,
  interval,
  meanTitle,
  metricsOf,
  points,
  printable,
  shortHash,
  TIE_NOTE,
  tieMarks,
} from "@redoubt/league";
import chalk from "chalk";
import { stringify } from "csv-stringify/sync";
import { markdownTable } from "markdown-table";
import { printJson, type Table, terminalTable } from "./text.ts";

function tableOf(board: Board): Table & { hasTies: boolean } {
  const { entries } = board;
  const [metric, ...others] = metricsOf(board);
  const marks = tieMarks(entries);
  const rows = entries.map((entry, place) => {
    const who = [entry.submission, entry.team, shortHash(entry.bundle)];
    const trust = entry.trusted ? "unconfined" : "";
    if (entry.status !== "ok")
      return [
        "-",
        "",
        ...who,
        "",
        "",
        "",
        ...others.map(() => ""),
        `${trust} ${entry.status}: ${entry.message}`.trim(),
      ];
    const stdev = entry.stdev === null ? "" : points(entry.stdev);
    return [
      String(entry.rank),
      marks[place],
      ...who,
      points(entry.mean),
      stdev,
      interval(entry.ci95),
      ...others.map(({ figure }) => points(entry.others[figure])),
      trust,
    ];
  });
  return {
    header: [
      "#",
      "",
      "Submission",
      "Team",
      "Bundle",
      meanTitle(metric, "Mean"),
      "Std dev",
      "95% interval",
      ...others.map(({ title }) => title),
      "",
    ],
    align: `rllllrrr${"r".repeat(others.length)}l`,
    rows,
    hasTies: marks.some((mark) => mark !== ""),
  };
}

function terminal(boards: readonly Board[]): string {
  if (boards.length === 0) return 'No stored run matches. "redoubt evaluate <bundle>" stores one.';
  const sections = boards.map((board) => {
    const table = tableOf(board);
    const body =
      table.rows.length > 0
        ? terminalTable(table)
        : 'No entries yet. "redoubt submit <bundle>" adds one.';
    return [
      chalk.bold(printable(describeTerms(board))),
      body,
      ...(table.hasTies ? [chalk.dim(TIE_NOTE)] : []),
    ].join("\n");
  });
  return sections.join("\n\n");
}

function markdown(boards: readonly Board[]): string {
  const plain = (text: string) =>
    printable(text).replace(/[\\`*_[\]<>|&~!$@]|:(?=\S)|(?<=www)\./gi, "\\$&");
  const sections = boards.map((board) => {
    const { header, align, rows, hasTies } = tableOf(board);
    const table = markdownTable([header, ...rows.map((row) => row.map(plain))], {
      align: [...align],
    });
    return [`## ${plain(describeTerms(board))}`, table, ...(hasTies ? [TIE_NOTE] : [])].join(
      "\n\n",
    );
  });
  return sections.join("\n\n");
}

const CSV_COLUMNS = [
  ...[
    "competition",
    "stage",
    "scenario",
    "scenario_hash",
    "rules_version",
    "red",
    "seed",
    "episodes",
  ],
  ...["rank", "tied_with", "submission", "team", "technique", "bundle"],
  ...["status", "mean", "stdev", "ci95_low", "ci95_high", "trusted", "message", "by"],
];

function csv(boards: readonly Board[]): string {
  const records = boards.flatMap(({ entries, opponents, rulesVersion, ...terms }) => {
    const all = (field: "scenario" | "scenarioHash" | "red") =>
      [...new Set(opponents.map((each) => each[field]))].join(" ");
    const common = {
      ...terms,
      scenario: all("scenario"),
      scenario_hash: all("scenarioHash"),
      red: all("red"),
      rules_version: rulesVersion,
    };
    return entries.map((entry) => ({
      ...common,
      ...entry,
      ...(entry.status === "ok" && {
        tied_with: entry.tiedWith,
        ci95_low: entry.ci95[0],
        ci95_high: entry.ci95[1],
      }),
    }));
  });
  return stringify(records, {
    header: true,
    columns: CSV_COLUMNS,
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

const TEXT_FORMATS = { table: terminal, csv, markdown };
export type BoardFormat = keyof typeof TEXT_FORMATS | "json";

export function printBoards(boards: readonly Board[], format: BoardFormat): void {
  if (format === "json") printJson({ boards });
  else console.log(TEXT_FORMATS[format](boards));
}
