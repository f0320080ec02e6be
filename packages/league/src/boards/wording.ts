// How results are put into words, in the terminal and on pages. Browsers load this file too.

import { hasInterval, type Suite } from "@redoubt/runner";
import { counted, type Metric, NO_OPPONENT, printable } from "@redoubt/sim-core";
import type { Board } from "./boards.ts";
import type { Ranked, Standing } from "./ranking.ts";

/** An agent's console output, line by line. */
export const logLines = (log: string) =>
  log.split(/\r?\n/).map((line) => printable(line.replaceAll("\t", "  ")));

export const points = (value: number) => (Math.abs(value) < 0.05 ? "0.0" : value.toFixed(1));
export const signedPoints = (value: number) => (value >= 0.05 ? "+" : "") + points(value);
export const interval = ([low, high]: readonly number[], episodes: number, reached = 1) =>
  hasInterval(episodes) && reached > 0 ? `${points(low)} to ${points(high)}` : "unknown";
export const shortHash = (hash: string) => hash.slice(0, 8);
/** A figure such as `zone:office_network_subnet`, without its prefix. */
export const partName = (figure: string) => figure.replace(/^\w+:/, "");

const TIE_NOTE = "≈N: cannot be told apart from place N, nor from any place between.";

/** A mean, which says so if it is a time to something that did not always come. */
export function meanText(mean: number, reached = 1): string {
  if (reached === 0) return "never reached";
  // Weights need not sum to exactly 1, and rounding must not make "nearly always" into 100%.
  if (reached > 1 - 1e-9) return points(mean);
  return `${points(mean)} (reached in ${Math.min(99, Math.max(1, Math.round(100 * reached)))}%)`;
}

/** An entry's mean by any of its board's metrics. */
export const meanBy = ({ mean, others, reached }: Ranked, { figure }: Metric) =>
  meanText(others[figure] ?? mean, reached?.[figure]);

/** Below this many episodes, the bootstrap's intervals hold the true mean less often than they say. */
const FEW_EPISODES = 30;

/** What a reader must know of so few episodes, if they are few. */
export function episodesCaveat(episodes: number): string | undefined {
  if (!hasInterval(episodes))
    return `From ${counted(episodes, "episode")} there is no interval, and nothing can be told apart.`;
  if (episodes < FEW_EPISODES)
    return `From only ${episodes} episodes, the intervals are too narrow.`;
  return undefined;
}

export const PROVISIONAL = "Provisional: the final is still being played, and places may change.";

export const isProvisional = ({ stage, entries }: Board) =>
  stage === "final" && entries.some(({ status }) => status === "missing");

/** What explains a board's marks, and limits its claims. */
export function footnotesOf({ entries, episodes, metrics }: Board): string[] {
  const ranked = entries.filter((entry) => entry.status === "ok");
  if (ranked.length === 0) return [];
  const cutShort = metrics.filter(({ figure }) =>
    ranked.some(({ reached }) => (reached?.[figure] ?? 1) < 1 - 1e-9),
  );
  return [
    tieMarks(entries).some(Boolean) && TIE_NOTE,
    episodesCaveat(episodes),
    ...cutShort.map(limitCaveat),
  ].filter((note) => typeof note === "string");
}

export const limitCaveat = ({ title }: Metric) =>
  `${title}: an episode that does not get there counts as the step limit.`;

export const matchTitle = ({ scenario, red }: { scenario: string; red: string }) =>
  red === NO_OPPONENT ? scenario : `${scenario} against ${red}`;

/** A short name for each opponent, with no more than tells it from the others. */
export function opponentTitles(opponents: Suite["opponents"]): string[] {
  const isOneScenario = new Set(opponents.map(({ scenarioHash }) => scenarioHash)).size === 1;
  const titles = opponents.map((each) => (isOneScenario ? each.red : matchTitle(each)));
  return titles.map((title, index) => {
    const player = Object.values(opponents[index].lineup).find((each) => each && "bundle" in each);
    const isShared = titles.indexOf(title) !== titles.lastIndexOf(title);
    return isShared && player && "bundle" in player
      ? `${title} (${shortHash(player.bundle)})`
      : title;
  });
}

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
  side,
  isTwoSided,
  opponents,
  episodes,
  seed,
  rulesVersion,
}: Suite): string {
  const [{ scenarioHash }] = opponents;
  const against =
    opponents.length === 1 ? matchTitle(opponents[0]) : counted(opponents.length, "opponent");
  const version = opponents.length === 1 ? `scenario ${shortHash(scenarioHash)}, ` : "";
  const title = [competition && `${competition}${STAGES[stage ?? "open"]}`, isTwoSided && side];
  const prefix = title.some(Boolean) ? `${title.filter(Boolean).join(", ")}: ` : "";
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
