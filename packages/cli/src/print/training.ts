import { points } from "@redoubt/league";
import { counted, isShippedScenario, printable } from "@redoubt/sim-core";
import type {
  PreparedTraining,
  Recipe,
  TrainingResult,
  TrainOptions,
  UpdateMetrics,
} from "@redoubt/trainer";
import asciichart from "asciichart";
import { createLogUpdate } from "log-update";
import { comparisonReport } from "./experiments.ts";

const CURVE_POINTS = 60;
/** How often a line is printed where standard error is not a terminal. */
const LINE_SECONDS = 20;

const grouped = (value: number) => Math.round(value).toLocaleString("en-US");

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

const unitOf = ({ keepBy }: Recipe) => (keepBy === "score" ? "" : ` (${keepBy})`);

/** How one of several runs ended. */
export function outcomeOf({ status, out, steps, seconds, best }: TrainingResult, recipe: Recipe) {
  const evaluation = best ? `; best evaluation ${points(best.evaluation)}${unitOf(recipe)}` : "";
  return `${out}: ${status} after ${grouped(steps)} steps in ${duration(seconds)}${evaluation}`;
}

/** Means over stretches of updates, which double in length to keep the curve's width. */
class Curve {
  private sums: number[] = [];
  private stretch = 1;
  private count = 0;

  add(score: number): void {
    if (this.count === CURVE_POINTS * this.stretch) {
      this.sums = this.sums.flatMap((sum, index, all) => (index % 2 ? [] : sum + all[index + 1]));
      this.stretch *= 2;
    }
    const point = Math.floor(this.count++ / this.stretch);
    this.sums[point] = (this.sums[point] ?? 0) + score;
  }

  /** The first tenth is left out, since its steep rise would flatten all the rest. */
  plot(): string[] {
    const whole = this.sums.slice(0, Math.floor(this.count / this.stretch));
    const means = whole.slice(Math.floor(whole.length / 10)).map((sum) => sum / this.stretch);
    if (new Set(means).size < 2) return [];
    return [asciichart.plot(means, { height: 10, format: (value) => points(value).padStart(9) })];
  }
}

/** Progress on standard error: redrawn in a terminal, and elsewhere a line now and then. */
export function trainingDisplay({ start, isResumed }: PreparedTraining) {
  const redraw = process.stderr.isTTY
    ? createLogUpdate(process.stderr, { showCursor: true })
    : null;
  const { recipe } = start.plan;
  const unit = unitOf(recipe);
  const curve = new Curve();
  let printedAt = -Infinity;
  let first: { spent: number; seconds: number } | undefined;

  function status(row: UpdateMetrics, spent: number, best?: number): string {
    first ??= { spent, seconds: row.seconds };
    const left = ((1 - spent) * (row.seconds - first.seconds)) / (spent - first.spent);
    return [
      `${Math.floor(100 * spent)}%: ${grouped(row.steps)} steps`,
      `score ${points(row.score)}`,
      best !== undefined && `best evaluation ${points(best)}${unit}`,
      `${grouped(row.stepsPerSecond)} steps/s`,
      Number.isFinite(left) && `${duration(left)} left`,
    ]
      .filter(Boolean)
      .join(", ");
  }

  const listeners: Required<Pick<TrainOptions, "onStart" | "onUpdate">> = {
    onStart({ backend, workers, earlier }) {
      for (const { score } of earlier) curve.add(score);
      const what = `${isResumed ? "Resuming" : "Training"} a ${recipe.network} policy`;
      console.error(
        `${what} ${backend === "none" ? "in a table" : `on the ${backend} backend`}, with ${counted(workers, "thread")}.`,
      );
    },
    onUpdate(row, { spent, best }) {
      curve.add(row.score);
      const line = status(row, spent, best);
      if (redraw) redraw([...curve.plot(), line].join("\n"));
      else if (row.evaluation !== undefined || row.seconds - printedAt >= LINE_SECONDS) {
        console.error(line);
        printedAt = row.seconds;
      }
    },
  };

  /** Clears the progress, and returns the text that takes its place. */
  function finish({ status, out, steps, seconds, best, comparison }: TrainingResult): string {
    redraw?.clear();
    const folder = printable(out);
    const scenario = isShippedScenario(recipe.scenario[0])
      ? ""
      : ` --scenario ${printable(start.plan.scenarios[0].source)}`;
    const work = `${grouped(steps)} steps in ${duration(seconds)}`;
    const endings = {
      done: `Trained for ${work}. "redoubt evaluate ${folder}${scenario}" scores it.`,
      interrupted: `Stopped after ${work}. "redoubt train --resume --out ${folder}" goes on.`,
      diverged: `The loss turned NaN after ${work}; try a lower --learning-rate or --reward-scale.`,
    };
    const kept = best
      ? `the best policy, from step ${grouped(best.steps)}, which evaluated at ${points(best.evaluation)}${unit}`
      : "the last good policy, which is yet to be evaluated";
    const compared = comparison ? ["", comparisonReport(comparison)] : [];
    return [...curve.plot(), endings[status], `${folder} holds ${kept}.`, ...compared].join("\n");
  }

  return { ...listeners, finish, clear: () => redraw?.clear() };
}
