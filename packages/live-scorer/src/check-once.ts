import type { TimedAction } from "@redoubt/store";
import { checkAll } from "./checks/check-all.ts";
import type { PinnedGame } from "./game/addresses.ts";
import { pointsOf } from "./points.ts";
import { type ServiceReport, type TargetReport, targetReports } from "./reports.ts";
import { Rulings } from "./rulings.ts";

/** For the operator, so it has the replies. */
export interface SetUpReport {
  points: Record<string, number>;
  targets: TargetReport<ServiceReport & { reply?: string; note?: string | null }>[];
}

/** What a round would give if it were checked now. It stores nothing. */
export async function checkOnce(
  game: PinnedGame,
  actions?: readonly TimedAction[],
): Promise<SetUpReport> {
  const rulings = new Rulings(game, actions);
  const results = await checkAll(game, rulings);
  return {
    points: Object.fromEntries(pointsOf(rulings.teams, results)),
    targets: targetReports(game.targets, results, rulings),
  };
}
