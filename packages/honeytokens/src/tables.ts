// The report as tables, for the terminal and the page alike. Browsers load this file too.

import { counted, NO_OPPONENT } from "@redoubt/sim-core";
import type { HoneytokenReport } from "./study.ts";
import type { CombinationReport, Detection } from "./summary.ts";

export interface ReportTable {
  title: string;
  /** How many columns at the left hold names. */
  labels: number;
  header: string[];
  rows: string[][];
}

const fixed = (value: number | null, digits = 1) => (value === null ? "-" : value.toFixed(digits));
export const percent = (share: number | null) =>
  share === null ? "-" : `${(100 * share).toFixed(1)}%`;
export const combinationTitle = ({ honeytokens }: CombinationReport) =>
  honeytokens.join(",") || "none";

export const CHART_TITLE =
  "Trained attackers: flags that were taken only after a honeytoken had fired";

export function describeStudy(report: HoneytokenReport): string {
  const { scenario, algorithm, attackers, episodes, trainedEpisodes, exploration, seed } = report;
  const defence =
    report.defender === NO_OPPONENT ? "with no defender" : `against ${report.defender}`;
  return `${scenario} ${defence}, seed ${seed}. Each combination meets ${counted(attackers, `new ${algorithm} attacker`)}. Each of those learns for ${counted(episodes, "episode")}, and then plays ${trainedEpisodes} more with ${percent(exploration)} of its steps at random.`;
}

const DETECTION_HEADER = ["Fires in", "First step", "Before flag", "Cost"];
const cellsOf = ({ rate, firstStep, beforeFlag, cost }: Detection) => [
  percent(rate),
  fixed(firstStep),
  percent(beforeFlag),
  fixed(cost),
];

export function tablesOf({ combinations }: HoneytokenReport): ReportTable[] {
  return [
    {
      title: "Each detection point: trained attackers, and then learning ones",
      labels: 2,
      header: [
        "Honeytokens",
        "Point",
        ...DETECTION_HEADER,
        "Learning: fires in",
        "First fired after",
        "Before first flag",
      ],
      rows: combinations.flatMap((each) =>
        Object.entries(each.learning.points).map(
          ([name, { rate, stepsToFire, beforeFirstFlag }], index) => [
            index === 0 ? combinationTitle(each) : "",
            name,
            ...cellsOf(each.trained.points[name]),
            percent(rate),
            fixed(stepsToFire, 0),
            percent(beforeFirstFlag),
          ],
        ),
      ),
    },
    {
      title: "Any honeytoken: learning attackers",
      labels: 1,
      header: [
        "Honeytokens",
        ...DETECTION_HEADER,
        "First fired after",
        "First flag after",
        "Score",
      ],
      rows: combinations.map((each) => {
        const { honeytokens, stepsToFlag, score } = each.learning;
        return [
          combinationTitle(each),
          ...cellsOf(honeytokens),
          fixed(honeytokens.stepsToFire, 0),
          fixed(stepsToFlag, 0),
          fixed(score),
        ];
      }),
    },
    {
      title: "Any honeytoken: trained attackers",
      labels: 1,
      header: ["Honeytokens", ...DETECTION_HEADER, "Takes the flag", "Score"],
      rows: combinations.map((each) => {
        const { honeytokens, flagRate, score } = each.trained;
        return [combinationTitle(each), ...cellsOf(honeytokens), percent(flagRate), fixed(score)];
      }),
    },
  ];
}

export const KEY =
  "Fires in: the share of episodes. First step: the mean step of its first firing in those. Before flag: the share of flags that it fired before. Cost: the points lost to it in an episode. After: the attacker's steps since it began to learn.";
