import { checkAll } from "./checks/check-all.ts";
import type { PinnedGame } from "./game/addresses.ts";
import { pointsOf } from "./points.ts";
import { type ServiceReport, type TargetReport, targetReports } from "./reports.ts";

/** For the operator, so it has the replies. */
export interface SetUpReport {
  points: Record<string, number>;
  targets: TargetReport<ServiceReport & { reply?: string }>[];
}

/** What a round would give if it were checked now. It stores nothing. */
export async function checkOnce(game: PinnedGame): Promise<SetUpReport> {
  const results = await checkAll(game);
  return {
    points: Object.fromEntries(pointsOf(game.teams, results)),
    targets: targetReports(game, results),
  };
}
