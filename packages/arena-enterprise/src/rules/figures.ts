import type { Measure } from "@redoubt/sim-core";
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
  ...["compromises", "cleanHostTicks", "defendedHostTicks", "restores", "neededRestores"],
];

/** What papers on defenders report beside the score. */
const MEASURES: Measure[] = [
  { name: "timeToRecover", title: "Ticks to recover", of: "heldHostTicks", per: "compromises" },
  {
    name: "cleanHosts",
    title: "Share of clean hosts",
    of: "cleanHostTicks",
    per: "defendedHostTicks",
  },
  {
    name: "restorePrecision",
    title: "Precision of Restores",
    of: "neededRestores",
    per: "restores",
  },
];

export function describeFigures({ scenario, zones }: Rules) {
  const phase = scenario.phaseTicks.map((_, index) => `phase${index}`);
  const zone = zones.map(({ name }) => `zone:${name}`);
  return {
    figures: [...FIXED_FIGURES, ...phase, ...zone],
    breakdowns: { zone, cause: [...CAUSES], phase },
    measures: MEASURES,
  };
}
