import { dot, lineY } from "@observablehq/plot";
import { limitCaveat } from "@redoubt/league";
import type { TrainingListing, TrainingMetrics } from "@redoubt/server";
import { Chart } from "../parts/chart.tsx";
import type { LineStyle } from "../parts/line-styles.tsx";
import { Card } from "../parts/page.tsx";

export interface Line {
  training: TrainingListing;
  metrics: TrainingMetrics;
  style: LineStyle;
}

interface Axis {
  title: string;
  /** What the values are. Runs share a chart only if they agree on this. */
  label?: string;
  note?: string;
}

const CHARTS: Record<string, (training: TrainingListing) => Axis> = {
  evaluation: ({ metric, side, arena }) => ({
    title: "Evaluation on unseen episodes",
    label: `${metric.title} (${side}, ${arena}): ${metric.better} is better`,
    note: metric.reachedIf && limitCaveat(metric),
  }),
  score: ({ side, arena }) => ({
    title: "Score in training",
    label: `Score (${side}, ${arena}): higher is better`,
  }),
  entropy: () => ({ title: "Entropy" }),
  valueLoss: ({ side, recipe }) => ({
    title: "Value loss",
    label: `Of ${(recipe as { algorithm?: string }).algorithm ?? "ppo"}, for ${side}`,
  }),
  exploration: () => ({ title: "Exploration" }),
  approxKl: () => ({ title: "Approximate KL divergence" }),
  stepsPerSecond: () => ({ title: "Steps a second" }),
};

export function TrainingCurves({ lines }: { lines: Line[] }) {
  const charts = Object.entries(CHARTS).flatMap(([column, axisOf]) => {
    const drawn = lines
      .map((line) => ({
        ...line,
        metrics: line.metrics.filter((row) => typeof row[column] === "number"),
      }))
      .filter(({ metrics }) => metrics.length > 0);
    return [...Map.groupBy(drawn, ({ training }) => axisOf(training).label)].map(
      ([label, alike]) => (
        <Curves
          key={`${column} ${label}`}
          {...axisOf(alike[0].training)}
          column={column}
          lines={alike}
        />
      ),
    );
  });
  return <div class="columns halves">{charts}</div>;
}

function Curves({ title, label, note, column, lines }: Axis & { column: string; lines: Line[] }) {
  const axes = { x: "steps", y: column };
  const ends = lines.map(
    ({ training, metrics }) => `${training.name}: ${metrics.at(-1)?.[column]?.toPrecision(4)}`,
  );
  return (
    <Card title={title}>
      <Chart
        label={`${title}${label ? `. ${label}` : ""}. The last values are ${ends.join(", ")}`}
        of={[JSON.stringify(lines.map(({ metrics, style }) => [metrics.at(-1), style]))]}
        options={() => ({
          height: 220,
          marginLeft: 56,
          marginTop: 28,
          marginBottom: 36,
          x: { label: "Steps", labelArrow: false, tickFormat: "~s", ticks: 5 },
          y: { label: label ?? null, labelArrow: false, grid: true },
          marks: lines.flatMap(({ metrics, style }) => [
            lineY(metrics, { ...axes, ...style, tip: lines.length === 1 }),
            dot(metrics.slice(-1), { ...axes, fill: style.stroke }),
          ]),
        })}
      />
      {note && <p class="muted footnote">{note}</p>}
    </Card>
  );
}
