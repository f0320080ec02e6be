import {
  csvOf,
  type Format,
  markdownOf,
  points,
  type Standing,
  shortHash,
  type TeamResult,
} from "@redoubt/league";
import { hasInterval } from "@redoubt/runner";
import type { Competition } from "@redoubt/store";
import { jsonOf, terminalTable } from "./text.ts";

const STAGES = ["final", "practice"] as const;
const PARTS = ["status", "rank", "tied_with", "mean", "ci95_low", "ci95_high"];
const CSV_COLUMNS = [
  "team",
  "entries",
  "submission",
  "bundle",
  ...STAGES.flatMap((stage) => PARTS.map((part) => `${stage}_${part}`)),
];

function recordOf(result: TeamResult, episodes: number): object {
  const cells = STAGES.flatMap((stage) => {
    const standing = result[stage];
    const values =
      standing?.status === "ok"
        ? [
            standing.status,
            standing.rank,
            standing.tiedWith,
            standing.mean,
            ...(hasInterval(episodes) ? standing.ci95 : []),
          ]
        : [result.entries === 0 ? "absent" : standing?.status];
    return values.map((value, index) => [`${stage}_${PARTS[index]}`, value]);
  });
  return { ...result.practice, ...result, ...Object.fromEntries(cells) };
}

const cellsOf = (standing: Standing | null) =>
  standing?.status === "ok"
    ? [`${standing.rank}`, points(standing.mean)]
    : ["-", standing?.status ?? ""];

export function formatTeamResults(
  { id: competition, suite, twoSided }: Competition,
  teams: TeamResult[],
  format: Format,
): string {
  if (format === "json") return jsonOf({ competition, teams });
  if (format === "csv")
    return csvOf(
      teams.map((team) => recordOf(team, suite.episodes)),
      twoSided ? [...CSV_COLUMNS, "side"] : CSV_COLUMNS,
    );
  return (format === "table" ? terminalTable : markdownOf)({
    header: ["Team", "Entries", "Submission", "Bundle", "Final", "Mean", "Practice", "Mean"],
    align: "lrllrrrr",
    rows: teams.map(({ team, side, entries, practice, final }) => [
      ...[
        side ? `${team} (${side})` : team,
        `${entries}`,
        practice?.submission ?? "(absent)",
        shortHash(practice?.bundle ?? ""),
      ],
      ...cellsOf(final),
      ...cellsOf(practice),
    ]),
  });
}
