/** In the order of a defender's action indices. */
export const BLUE_KINDS = [
  "analyse",
  "monitor",
  "remove",
  "restore",
  "sleep",
  "allow",
  "block",
  "deployDecoy",
] as const;
export type BlueKind = (typeof BLUE_KINDS)[number];

export interface BlueAction {
  readonly kind: BlueKind;
  readonly duration: number;
  /** The target host's index; or -1. */
  readonly host: number;
  /** For Allow and Block, the indices of the defender's own zone and of the other one; or -1. */
  readonly zone: number;
  readonly otherZone: number;
  /** Keeps a place in a padded layout, and is played as a Sleep. */
  readonly isPadding: boolean;
  /**
   * If it only takes its time and its cost. It is aimed at the router of `zone`, which nothing
   * attacks; or at nothing that the defender has, and fails.
   */
  readonly miss?: "router" | "invalid";
}

export function blueAction(
  kind: BlueKind,
  duration: number,
  target: Partial<BlueAction> = {},
): BlueAction {
  return { kind, duration, host: -1, zone: -1, otherZone: -1, isPadding: false, ...target };
}

/** What a scenario calls each `RedAction` but Sleep, in the same order. */
export const RED_ACTION_NAMES = [
  "discover",
  "aggressiveScan",
  "stealthScan",
  "probe",
  "exploit",
  "escalate",
  "impact",
  "degrade",
  "withdraw",
] as const;
