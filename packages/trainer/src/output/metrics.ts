import { appendFileSync, existsSync, readFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";

/** The columns of the CSV file, and what TensorBoard calls those that it charts. */
export const METRIC_TAGS = {
  update: null,
  steps: null,
  episodes: null,
  seconds: null,
  score: "charts/episodic_return",
  evaluation: "eval/episodic_return",
  stepsPerSecond: "charts/SPS",
  learningRate: "charts/learning_rate",
  policyLoss: "losses/policy_loss",
  valueLoss: "losses/value_loss",
  entropy: "losses/entropy",
  approxKl: "losses/approx_kl",
  clipFraction: "losses/clipfrac",
  explainedVariance: "losses/explained_variance",
  memoryMb: "system/memory_mb",
  exploration: "charts/epsilon",
};

export type MetricName = keyof typeof METRIC_TAGS;
export const METRIC_NAMES = Object.keys(METRIC_TAGS) as MetricName[];

type Always = "update" | "steps" | "episodes" | "seconds" | "score" | "stepsPerSecond" | "memoryMb";

/** One update. Only some have an evaluation, and each algorithm has its own losses. */
export type UpdateMetrics = Record<Always, number> & Partial<Record<MetricName, number>>;

/** Starts the file, or drops the rows past `updates`, which a killed run wrote after its checkpoint. */
export function openCsv(path: string, updates: number): (row: UpdateMetrics) => void {
  const lines = updates > 0 && existsSync(path) ? readFileSync(path, "utf8").split(/\r?\n/) : [];
  // The last is empty, or was cut short.
  const kept = lines
    .slice(1, -1)
    .filter((line) => Number.parseInt(line, 10) <= updates)
    // An older release wrote fewer columns.
    .map((line) => line + ",".repeat(Math.max(0, METRIC_NAMES.length - line.split(",").length)));
  writeFileAtomic.sync(path, [METRIC_NAMES.join(), ...kept, ""].join("\n"));
  return (row) => appendFileSync(path, `${METRIC_NAMES.map((name) => row[name]).join()}\n`);
}
