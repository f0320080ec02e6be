import type { RedAction } from "./actions.ts";
import type { Zone } from "./network.ts";
import type { Rules } from "./rules.ts";

/** Why blue pays. */
export enum Cause {
  Restore,
  Access,
  Work,
  Impact,
}

const CAUSES = ["restore", "access", "work", "impact"];
const COUNTS = [
  "filesFound",
  "processAlerts",
  "networkAlerts",
  "activeAttackerTicks",
  "heldHostTicks",
  "rootHostTicks",
] as const;
/** By `RedAction`; `impact` is taken by the cause. */
const RED_COUNTS = [
  "discover",
  "aggressiveScan",
  "stealthScan",
  "probe",
  "exploit",
  "escalate",
  "impactAction",
  "degrade",
  "withdraw",
];

export function describeFigures({ scenario, zones }: Rules) {
  const breakdowns = {
    phase: scenario.phaseTicks.map((_, phase) => `phase${phase}`),
    cause: CAUSES,
    zone: zones.map(({ name }) => `zone:${name}`),
  };
  return {
    figures: ["score", ...Object.values(breakdowns).flat(), ...COUNTS, ...RED_COUNTS],
    breakdowns,
  };
}

const zeros = (length: number) => new Array<number>(length).fill(0);

/** An episode's accounts: what blue paid and why, and how often things happened. */
export class Ledger {
  /** This tick's reward, and each defender's part of it. */
  reward = 0;
  readonly ownRewards: number[];

  filesFound = 0;
  processAlerts = 0;
  networkAlerts = 0;
  activeAttackerTicks = 0;
  heldHostTicks = 0;
  rootHostTicks = 0;

  private score = 0;
  private readonly byPhase: number[];
  private readonly byCause = zeros(CAUSES.length);
  private readonly byZone: number[];
  private readonly redActions = zeros(RED_COUNTS.length);

  constructor(rules: Rules) {
    this.ownRewards = zeros(rules.defenderCount);
    this.byPhase = zeros(rules.scenario.phaseTicks.length);
    this.byZone = zeros(rules.zones.length);
  }

  openTick(): void {
    if (this.reward === 0) return;
    this.reward = 0;
    for (let defender = 0; defender < this.ownRewards.length; defender++)
      this.ownRewards[defender] = 0;
  }

  pay(amount: number, cause: Cause, zone: Zone, phase: number): void {
    this.reward -= amount;
    this.score -= amount;
    this.byPhase[phase] -= amount;
    this.byCause[cause] -= amount;
    this.byZone[zone.index] -= amount;
    if (zone.isDefended) this.ownRewards[zone.defender] -= amount;
  }

  countRed(action: RedAction): void {
    this.redActions[action]++;
  }

  /** In the order of `describeFigures`. */
  figures(): number[] {
    const counts = COUNTS.map((name) => this[name]);
    return [
      this.score,
      ...this.byPhase,
      ...this.byCause,
      ...this.byZone,
      ...counts,
      ...this.redActions,
    ];
  }
}
