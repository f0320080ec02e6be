import { points } from "@redoubt/league";
import { counted, type Metric, printable } from "@redoubt/sim-core";
import {
  type Comparison,
  type Estimate,
  isBetter,
  type SeedsResult,
  type SweepResult,
} from "@redoubt/trainer";
import { terminalTable } from "./text.ts";

const names = new Intl.ListFormat("en-GB");

const cellsOf = ({ mean, ci95 }: Estimate) => [
  points(mean),
  ci95?.map(points).join(" to ") ?? "unknown",
];

const tableOf = (header: string[], rows: string[][], leftColumns = 1) =>
  terminalTable({
    header,
    rows,
    align: "l".repeat(leftColumns).padEnd(header.length, "r"),
  });

/** Says plainly when training has achieved nothing. */
function verdict(
  metric: Metric,
  policy: number,
  scripts: readonly { name: string; mean: number }[],
) {
  if (scripts.length === 0) return [];
  const { beaten = [], others = [] } = Object.groupBy(scripts, ({ mean }) =>
    isBetter(metric, policy, mean) ? "beaten" : "others",
  );
  const [won, lost] = [beaten, others].map((some) => names.format(some.map(({ name }) => name)));
  if (beaten.length === 0)
    return [`Warning: it is no better than ${lost}. Train for longer, or change the recipe.`];
  return [
    others.length === 0 ? `It is ahead of ${won}.` : `It is ahead of ${won}, but not of ${lost}.`,
  ];
}

export function comparisonReport({
  seed,
  episodes,
  metrics,
  policy,
  baselines,
}: Comparison): string {
  const [metric] = metrics;
  const played = baselines.flatMap(({ name, means }) => (means ? { name, means } : []));
  const rows = [{ name: "This policy", means: policy }, ...played].map(({ name, means }) => [
    name,
    ...metrics.map(({ figure }) => points(means[figure])),
  ]);
  const scripts = played.map(({ name, means }) => ({ name, mean: means[metric.figure] }));
  return [
    printable(`On ${counted(episodes, "new episode")}, of the seed "${seed}":`),
    tableOf(["", ...metrics.map(({ title }) => title)], rows),
    ...baselines.flatMap(({ name, message }) =>
      message ? printable(`${name} cannot play here: ${message}`) : [],
    ),
    ...verdict(metric, policy[metric.figure], scripts),
  ].join("\n");
}

export function seedsReport({
  status,
  out,
  runs,
  metric,
  policy,
  baselines = [],
}: SeedsResult): string {
  if (status === "interrupted")
    return `Stopped. "redoubt train --resume --out ${printable(out)}" goes on.`;
  if (metric === undefined || policy === undefined) {
    const failed = runs.filter((run) => run.status !== "done").map((run) => printable(run.out));
    return `The loss turned NaN in ${names.format(failed)}, so there is no mean; try a lower --learning-rate or --reward-scale.`;
  }
  const rows = [
    ...runs.map((run) => [run.out, points(run.comparison?.policy[metric.figure] as number), ""]),
    ["Their mean", ...cellsOf(policy)],
    ...baselines.map((each) => [each.name, ...cellsOf(each)]),
  ];
  return [
    `Each on ${counted(runs[0].comparison?.episodes as number, "new episode")}; the intervals are over the seeds:`,
    tableOf(["", metric.title, "95% interval"], rows),
    ...verdict(metric, policy.mean, baselines),
  ].join("\n");
}

export function sweepReport({
  status,
  metric,
  seeds,
  finalSeeds,
  trials,
  baselines = [],
}: SweepResult): string {
  if (status === "interrupted") return "Stopped. The same command goes on.";
  const keys = Object.keys(trials[0].varied);
  const rows = [
    ...trials.map(({ folder, varied, search, final, isFinalist }) => [
      folder,
      ...Object.values(varied).map(String),
      search === undefined ? "diverged" : points(search),
      ...(final ? cellsOf(final) : [isFinalist ? "diverged" : "", ""]),
    ]),
    ...baselines.map((each) => [each.name, ...keys.map(() => ""), "", ...cellsOf(each)]),
  ];
  return [
    printable(
      `${metric.title}. Finalists were chosen on the seeds ${seeds.join(", ")}, and are ranked on ${finalSeeds.join(", ")}:`,
    ),
    tableOf(["Trial", ...keys, "Search", "Final", "95% interval"], rows, 1 + keys.length),
    ...(trials[0].final ? verdict(metric, trials[0].final.mean, baselines) : []),
  ].join("\n");
}
