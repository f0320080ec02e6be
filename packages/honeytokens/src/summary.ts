import type { Observed } from "./attacker-worker.ts";
import type { Counts, PointCounts } from "./sightings.ts";

/** A mean is null where there is nothing to take it over. */
export interface Detection {
  /** The share of episodes in which it fired. */
  rate: number;
  /** The mean step at which it first fired, in those. */
  firstStep: number | null;
  /** Of the episodes in which the flag was taken, the share in which it had fired before. */
  beforeFlag: number | null;
  /** The points that it cost the attacker, for each episode. */
  cost: number;
  /** Over the attackers that set it off, the mean number of steps that they had played by then. */
  stepsToFire: number | null;
  /** The share of attackers that set it off before they took their first flag. */
  beforeFirstFlag: number;
}

export interface Phase {
  /** The share of episodes in which the flag was taken. */
  flagRate: number;
  score: number;
  /** Over the attackers that took it, the mean number of steps that they had played by their first. */
  stepsToFlag: number | null;
  /** All the honeytokens' points, taken as one. */
  honeytokens: Detection;
  points: Record<string, Detection>;
}

export interface CombinationReport {
  honeytokens: string[];
  learning: Phase;
  trained: Phase;
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
const ratio = (part: number, whole: number) => (whole === 0 ? null : part / whole);

function meanOfKnown(values: readonly (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return ratio(sum(known), known.length);
}

function phaseOf(attackers: readonly Counts[]): Phase {
  const total = (read: (counts: Counts) => number) => sum(attackers.map(read));
  const episodes = total((counts) => counts.episodes);
  const flags = total((counts) => counts.flags);

  function detectionOf(pick: (counts: Counts) => PointCounts): Detection {
    const totalOf = (name: Exclude<keyof PointCounts, "stepsToFire">) =>
      total((counts) => pick(counts)[name]);
    const isEarly = (counts: Counts) =>
      (pick(counts).stepsToFire ?? Infinity) < (counts.stepsToFlag ?? Infinity);
    return {
      rate: totalOf("fired") / episodes,
      firstStep: ratio(totalOf("firstSteps"), totalOf("fired")),
      beforeFlag: ratio(totalOf("beforeFlag"), flags),
      cost: totalOf("cost") / episodes,
      stepsToFire: meanOfKnown(attackers.map((counts) => pick(counts).stepsToFire)),
      beforeFirstFlag: attackers.filter(isEarly).length / attackers.length,
    };
  }

  const points = Object.keys(attackers[0].points).map((name) => [
    name,
    detectionOf((counts) => counts.points[name]),
  ]);
  return {
    flagRate: flags / episodes,
    score: total((counts) => counts.score) / episodes,
    stepsToFlag: meanOfKnown(attackers.map((counts) => counts.stepsToFlag)),
    honeytokens: detectionOf((counts) => counts.honeytokens),
    points: Object.fromEntries(points),
  };
}

export function summarise(
  honeytokens: string[],
  attackers: readonly Observed[],
): CombinationReport {
  return {
    honeytokens,
    learning: phaseOf(attackers.map(({ learning }) => learning)),
    trained: phaseOf(attackers.map(({ trained }) => trained)),
  };
}
