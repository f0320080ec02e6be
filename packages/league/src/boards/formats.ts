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
  opponentTitles,
  PROVISIONAL,
  points,
  shortHash,
  tieMarks,
} from "./wording.ts";

export function tableOf(board: Board): Table {
  const { entries, episodes } = board;
  const [metric, ...others] = metricsOf(board);
  const marks = tieMarks(entries);
  const opponents = opponentTitles(board.opponents);
  const aboutWorst = opponents.length > 1 ? ["Worst opponent", "Against it", "95% interval"] : [];
  const rows = entries.map((entry, place) => {
    const who = [entry.submission, entry.team, shortHash(entry.bundle)];
    const notes = [entry.challenge && "challenge entry", entry.trusted && "unconfined"];
    const note = notes.filter(Boolean).join(", ");
    if (entry.status !== "ok") {
      const blanks = Array<string>(3 + others.length + aboutWorst.length).fill("");
      return [
        "-",
        "",
        ...who,
        ...blanks,
        `${note} ${[entry.status, entry.message].filter(Boolean).join(": ")}`.trim(),
      ];
    }
    const { worst } = entry;
    const stdev = entry.stdev === null || episodes === 1 ? "" : points(entry.stdev);
    return [
      String(entry.rank),
      marks[place],
      ...who,
      meanBy(entry, metric),
      stdev,
      interval(entry.ci95, episodes, entry.reached?.[board.by]),
      ...others.map((other) => meanBy(entry, other)),
      ...(worst
        ? [opponents[worst.opponent], points(worst.mean), interval(worst.ci95, episodes)]
        : []),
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
      ...aboutWorst,
      "",
    ],
    align: `rllllrrr${"r".repeat(others.length)}${aboutWorst.length > 0 ? "lrr" : ""}l`,
    rows,
  };
}

/** For the first side of a tournament: each entry's mean against each opponent that counts. */
export function crossTablesOf(board: Board): { title: string; table: Table }[] {
  const { opponents, entries, isTwoSided, side } = board;
  const ranked = entries.filter((entry) => entry.status === "ok");
  if (!isTwoSided || Object.keys(opponents[0].lineup)[0] !== side || ranked.length === 0) return [];
  const counts = (_: unknown, index: number) => opponents[index].weight > 0;
  const header = [side, ...opponentTitles(opponents).filter(counts)];
  const rows = ranked.map(({ submission, means }) => [
    submission,
    ...means.filter(counts).map((mean) => points(mean ?? 0)),
  ]);
  const title = `Cross table: ${side}'s ${metricsOf(board)[0].title.toLowerCase()} against each opponent`;
  return [{ title, table: { header, align: "l".padEnd(header.length, "r"), rows } }];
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
      ...crossTablesOf(board).flatMap(({ title, table }) => [`${title}:`, markdownOf(table)]),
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

const TOURNAMENT_COLUMNS = [
  "side",
  "worst_opponent",
  "worst_mean",
  "worst_ci95_low",
  "worst_ci95_high",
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
    const titles = opponentTitles(opponents);
    return entries.map((entry) => ({
      ...common,
      ...entry,
      ...(entry.status === "ok" && {
        tied_with: entry.tiedWith,
        ...(hasInterval(suite.episodes) && { ci95_low: entry.ci95[0], ci95_high: entry.ci95[1] }),
        ...(entry.worst && {
          worst_opponent: titles[entry.worst.opponent],
          worst_mean: entry.worst.mean,
          ...(hasInterval(suite.episodes) && {
            worst_ci95_low: entry.worst.ci95[0],
            worst_ci95_high: entry.worst.ci95[1],
          }),
        }),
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
  const more = boards.some(({ isTwoSided }) => isTwoSided) ? TOURNAMENT_COLUMNS : [];
  return csvOf(records, [...CSV_COLUMNS, ...more, ...new Set(metrics)]);
}
