import {
  type Board,
  describeSuite,
  interval,
  meanTitle,
  metricsOf,
  points,
  shortHash,
  TIE_NOTE,
  tieMarks,
} from "@redoubt/league";
import { printable } from "@redoubt/sim-core";
import chalk from "chalk";
import { csvOf, type Format, inMarkdown, markdownOf } from "./formats.ts";
import { printJson, type Table, terminalTable } from "./text.ts";

function tableOf(board: Board): Table & { hasTies: boolean } {
  const { entries } = board;
  const [metric, ...others] = metricsOf(board);
  const marks = tieMarks(entries);
  const rows = entries.map((entry, place) => {
    const who = [entry.submission, entry.team, shortHash(entry.bundle)];
    const notes = [entry.challenge && "challenge entry", entry.trusted && "unconfined"];
    const note = notes.filter(Boolean).join(", ");
    if (entry.status !== "ok") {
      const blanks = Array<string>(3 + others.length).fill("");
      return ["-", "", ...who, ...blanks, `${note} ${entry.status}: ${entry.message}`.trim()];
    }
    const stdev = entry.stdev === null ? "" : points(entry.stdev);
    return [
      String(entry.rank),
      marks[place],
      ...who,
      points(entry.mean),
      stdev,
      interval(entry.ci95),
      ...others.map(({ figure }) => points(entry.others[figure])),
      note,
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
      chalk.bold(printable(describeSuite(board))),
      body,
      ...(table.hasTies ? [chalk.dim(TIE_NOTE)] : []),
    ].join("\n");
  });
  return sections.join("\n\n");
}

function markdown(boards: readonly Board[]): string {
  const sections = boards.map((board) => {
    const table = tableOf(board);
    return [
      `## ${inMarkdown(describeSuite(board))}`,
      markdownOf(table),
      ...(table.hasTies ? [TIE_NOTE] : []),
    ].join("\n\n");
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
  const records = boards.flatMap(({ entries, opponents, rulesVersion, ...suite }) => {
    const all = (field: "scenario" | "scenarioHash" | "red") =>
      [...new Set(opponents.map((each) => each[field]))].join(" ");
    const common = {
      ...suite,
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
  return csvOf(records, CSV_COLUMNS);
}

const TEXT_FORMATS = { table: terminal, csv, markdown };

export function printBoards(boards: readonly Board[], format: Format): void {
  if (format === "json") printJson({ boards });
  else console.log(TEXT_FORMATS[format](boards));
}
