import type { Rules } from "../scenario/compile.ts";

/** In the order of their figures. */
export const CAUSES = ["restore", "access", "work", "impact"] as const;
const FIXED_FIGURES = [
  "score",
  ...CAUSES,
  ...["filesFound", "processAlerts", "networkAlerts"],
  ...["activeAttackerTicks", "heldHostTicks", "rootHostTicks"],
  ...["discover", "aggressiveScan", "stealthScan", "probe", "exploit", "escalate"],
  ...["impactAction", "degrade", "withdraw"],
];

export function describeFigures({ scenario, zones }: Rules) {
  const phase = scenario.phaseTicks.map((_, index) => `phase${index}`);
  const zone = zones.map(({ name }) => `zone:${name}`);
  return {
    figures: [...FIXED_FIGURES, ...phase, ...zone],
    breakdowns: { zone, cause: [...CAUSES], phase },
  };
}
