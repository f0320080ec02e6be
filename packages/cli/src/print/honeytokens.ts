import type { HoneytokenReport } from "@redoubt/honeytokens";
import {
  CHART_TITLE,
  combinationTitle,
  describeStudy,
  KEY,
  percent,
  tablesOf,
} from "@redoubt/honeytokens";
import { printable } from "@redoubt/sim-core";
import chalk from "chalk";
import { terminalTable } from "./text.ts";

const BAR_WIDTH = 50;

/** The details come first, so that the summary and the chart stay on the screen. */
export function formatHoneytokens(report: HoneytokenReport): string {
  const tables = tablesOf(report).map(
    ({ title, labels, header, rows }) =>
      `${chalk.bold(title)}\n${terminalTable({ header, rows, align: "l".repeat(labels).padEnd(header.length, "r") })}`,
  );
  const shares = report.combinations.map(({ trained }) => trained.honeytokens.beforeFlag);
  const longest = Math.max(...shares.map(Number)) || 1;
  const chart = terminalTable({
    header: ["Honeytokens", "Share", ""],
    align: "lrl",
    rows: report.combinations.map((each, index) => [
      combinationTitle(each),
      percent(shares[index]),
      "█".repeat(Math.round((BAR_WIDTH * Number(shares[index])) / longest)),
    ]),
  });
  return [
    ...tables,
    `${chalk.bold(CHART_TITLE)}\n${chart}`,
    printable(describeStudy(report)),
    chalk.dim(KEY),
  ].join("\n\n");
}
