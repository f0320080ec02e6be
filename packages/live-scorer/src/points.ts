import type { LivePoints, LiveResult } from "@redoubt/store";

/** For each target that pays nobody, the required services that are down. */
export function blockersOf(results: readonly LiveResult[]): Map<string, string[]> {
  const blockers = new Map<string, string[]>();
  for (const { target, id, optional, reason } of results) {
    if (!optional && reason !== null) blockers.set(target, [...(blockers.get(target) ?? []), id]);
  }
  return blockers;
}

/** On an eligible target, each service that is up and owned pays its whole value to its owner. */
export function pointsOf(teams: readonly string[], results: readonly LiveResult[]): LivePoints {
  const blockers = blockersOf(results);
  const points = new Map(teams.map((team) => [team, 0]));
  for (const { target, value, reason, owner } of results) {
    if (reason === null && owner !== null && !blockers.has(target))
      points.set(owner, (points.get(owner) ?? 0) + value);
  }
  return points;
}

/** Best first. Equal totals share a rank, and keep their order. */
export function ranked(totals: LivePoints): { rank: number; team: string; total: number }[] {
  const sorted = [...totals].sort(([, a], [, b]) => b - a);
  return sorted.map(([team, total]) => ({
    rank: 1 + sorted.findIndex(([, other]) => other === total),
    team,
    total,
  }));
}
