import {
  type Comparison,
  describeSuite,
  episodesCaveat,
  interval,
  matchTitle,
  meanText,
  meanTitle,
  partName,
  points,
  type Result,
  signedPoints,
} from "@redoubt/league";
import { counted, findMetric, type Metric, printable } from "@redoubt/sim-core";
import chalk from "chalk";
import { terminalTable } from "./text.ts";

const reachedIn = (figures: Record<string, number>, { reachedIf }: Metric) =>
  reachedIf ? figures[reachedIf] : 1;

/** Scores side by side, then where the points went and the other measures, then the failures. */
export function formatResults(results: readonly Result[]): string {
  const titles = results.map((result) =>
    printable(`${matchTitle(result)}, ${counted(result.episodes, "episode")}, seed ${result.seed}`),
  );
  const sections = [...new Set(titles)].flatMap((title) => {
    const scored = results
      .filter((_, index) => titles[index] === title)
      .filter((result) => result.status === "ok");
    if (scored.length === 0) return [];
    const [
      {
        episodes,
        metrics: [metric, ...others],
      },
    ] = scored;
    const summary = terminalTable({
      header: [
        "Submission",
        meanTitle(metric, "Mean"),
        "Std dev",
        "95% interval",
        ...others.map(({ title }) => title),
        "Seconds",
        "",
      ],
      align: `lrrrr${"r".repeat(others.length)}l`,
      rows: scored.map(({ submission, mean, stdev, ci95, figures, seconds = 0, trusted }) => [
        submission,
        meanText(mean, reachedIn(figures, metric)),
        episodes > 1 ? points(stdev) : "",
        interval(ci95, episodes),
        ...others.map((other) => meanText(figures[other.figure], reachedIn(figures, other))),
        seconds.toFixed(2),
        trusted ? "unconfined" : "",
      ]),
    });
    const parts = terminalTable({
      header: ["Points by", "", ...scored.map(({ submission }) => submission)],
      align: `ll${"r".repeat(scored.length)}`,
      rows: Object.entries(scored[0].breakdowns).flatMap(([split, figures]) =>
        figures
          .filter((figure) => scored.some((result) => result.figures[figure] !== 0))
          .map((figure, index) => [
            index === 0 ? split : "",
            partName(figure),
            ...scored.map((result) => points(result.figures[figure])),
          ]),
      ),
    });
    const measures = terminalTable({
      header: ["", ...scored.map(({ submission }) => submission)],
      align: `l${"r".repeat(scored.length)}`,
      rows: (scored[0].measures ?? []).map(({ title }, index) => [
        title,
        ...scored.map((result) => result.measures?.[index].value?.toFixed(2) ?? "none"),
      ]),
    });
    const filled = [parts, measures].filter((table) => table.includes("\n"));
    return [`${chalk.bold(title)}\n${summary}`, ...filled];
  });
  const failures = results.flatMap((result) =>
    result.status === "ok" ? [] : formatFailure(result.submission, result),
  );
  return [...sections, ...failures].join("\n\n");
}

export function formatFailure(
  name: string,
  { status, message }: { status: string; message: string },
): string {
  return `${printable(name)}: ${chalk.red(status)}: ${printable(message)}`;
}

export function formatComparison(comparison: Comparison): string {
  const { a, b, difference, ci95, better, breakdowns, episodes, metrics, by } = comparison;
  const caveat = episodesCaveat(episodes);
  const verdict =
    better === null
      ? "They cannot be told apart"
      : `${printable(comparison[better].submission)} is better`;
  const row = (split: string, name: string, first: number, second: number) => [
    split,
    name,
    points(first),
    points(second),
    signedPoints(first - second),
  ];
  const table = terminalTable({
    header: ["", "", a.submission, b.submission, "Difference"],
    align: "llrrr",
    rows: [
      [
        meanTitle(findMetric(metrics, by), "mean"),
        "",
        ...[a, b].map(({ mean, reached }) => meanText(mean, reached?.[by])),
        signedPoints(difference),
      ],
      ...Object.entries(breakdowns).flatMap(([split, parts]) =>
        parts.map((part, index) =>
          row(index === 0 ? split : "", partName(part.figure), part.a, part.b),
        ),
      ),
    ],
  });
  return [
    chalk.bold(printable(describeSuite(comparison))),
    `${verdict}: the paired difference is ${signedPoints(difference)} (95% interval ${interval(ci95, episodes)}).${caveat ? `\n${caveat}` : ""}\n`,
    table,
  ].join("\n");
}
