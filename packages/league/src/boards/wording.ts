// How results are put into words, in the terminal and on pages. Browsers load this file too.

import type { Suite } from "@redoubt/runner";
import { counted, type Metric, NO_OPPONENT, printable } from "@redoubt/sim-core";
import type { Board } from "./boards.ts";
import type { Standing } from "./ranking.ts";

/** An agent's console output, line by line. */
export const logLines = (log: string) =>
  log.split(/\r?\n/).map((line) => printable(line.replaceAll("\t", "  ")));

export const points = (value: number) => (Math.abs(value) < 0.05 ? "0.0" : value.toFixed(1));
export const signedPoints = (value: number) => (value >= 0.05 ? "+" : "") + points(value);
export const interval = ([low, high]: readonly number[]) => `${points(low)} to ${points(high)}`;
export const shortHash = (hash: string) => hash.slice(0, 8);
/** A figure such as `zone:office_network_subnet`, without its prefix. */
export const partName = (figure: string) => figure.replace(/^\w+:/, "");

export const TIE_NOTE = "≈N: cannot be told apart from place N, nor from any place between.";

export const matchTitle = ({ scenario, red }: { scenario: string; red: string }) =>
  red === NO_OPPONENT ? scenario : `${scenario} against ${red}`;

/** The heading over a metric's means. */
export const meanTitle = ({ figure, title }: Metric, ofScore = "Mean score") =>
  figure === "score" ? ofScore : title;

/** The metric that a board is ranked by, and then the others. */
export const metricsOf = ({ metrics, by }: Pick<Board, "metrics" | "by">) =>
  metrics.toSorted((a, b) => +(b.figure === by) - +(a.figure === by));

const STAGES = { open: "", closed: ", practice", final: ", final" };

export function describeSuite({
  competition,
  stage,
  opponents,
  episodes,
  seed,
  rulesVersion,
}: Suite): string {
  const [{ scenarioHash }] = opponents;
  const against =
    opponents.length === 1 ? matchTitle(opponents[0]) : counted(opponents.length, "opponent");
  const version = opponents.length === 1 ? `scenario ${shortHash(scenarioHash)}, ` : "";
  const prefix = competition === null ? "" : `${competition}${STAGES[stage ?? "open"]}: `;
  return `${prefix}${against}, ${counted(episodes, "episode")}, seed ${seed} (${version}rules version ${rulesVersion})`;
}

/** For each entry, the place that it is marked as tied with, if any. */
export function tieMarks(entries: readonly Standing[]): string[] {
  return entries.map((entry, place) => {
    if (entry.status !== "ok") return "";
    const below = entries[place + 1];
    if (entry.tiedWith < entry.rank || entries[place - 1]?.rank === entry.rank)
      return `≈${entry.tiedWith}`;
    return below?.status === "ok" && below.tiedWith <= entry.rank ? `≈${below.rank}` : "";
  });
}
