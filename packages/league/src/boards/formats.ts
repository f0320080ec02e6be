// Boards as tables and files, for the command and the server alike.

import { hasInterval } from "@redoubt/runner";
import { csvOf, inMarkdown, markdownOf, type Table } from "../tables.ts";
import type { Board } from "./boards.ts";
import {
  describeSuite,
  footnotesOf,
  interval,
  isProvisional,
  meanBy,
  meanTitle,
  metricsOf,
  PROVISIONAL,
  points,
  shortHash,
  tieMarks,
} from "./wording.ts";

export function tableOf(board: Board): Table {
  const { entries, episodes } = board;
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
    const stdev = entry.stdev === null || episodes === 1 ? "" : points(entry.stdev);
    return [
      String(entry.rank),
      marks[place],
      ...who,
      meanBy(entry, metric),
      stdev,
      interval(entry.ci95, episodes),
      ...others.map((other) => meanBy(entry, other)),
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
  };
}

export const notesOf = (board: Board) => [
  ...(isProvisional(board) ? [PROVISIONAL] : []),
  ...footnotesOf(board),
];

export function boardsAsMarkdown(boards: readonly Board[]): string {
  const sections = boards.map((board) => {
    return [
      `## ${inMarkdown(describeSuite(board))}`,
      markdownOf(tableOf(board)),
      ...notesOf(board),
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

export function boardsAsCsv(boards: readonly Board[]): string {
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
        ...(hasInterval(suite.episodes) && { ci95_low: entry.ci95[0], ci95_high: entry.ci95[1] }),
        [suite.by]: entry.mean,
        ...entry.others,
        ...Object.fromEntries(
          suite.metrics.map(({ figure }) => [`${figure}_reached`, entry.reached?.[figure]]),
        ),
      }),
    }));
  });
  // A lone metric is the mean, and needs no column of its own.
  const metrics = boards
    .flatMap(({ metrics }) => (metrics.length > 1 ? metrics : []))
    .flatMap(({ figure, reachedIf }) => (reachedIf ? [figure, `${figure}_reached`] : figure));
  return csvOf(records, [...CSV_COLUMNS, ...new Set(metrics)]);
}
