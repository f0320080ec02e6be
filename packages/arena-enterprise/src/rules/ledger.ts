import { NONE, type Rules } from "../scenario/compile.ts";
import type { DefenderId, HostId, Slot, TypedBy } from "./ids.ts";
import type { BatchNetwork } from "./network.ts";

/** The figures that every scenario has. Its phases and zones follow them. */
export enum Figure {
  Score,
  Restore,
  Access,
  Work,
  Impact,
  FilesFound,
  ProcessAlerts,
  NetworkAlerts,
  ActiveAttackerTicks,
  HeldHostTicks,
  RootHostTicks,
  /** The first of the counts of red actions, which follow in the order of `RedAction`. */
  RedActions,
}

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

type PaymentListener = (amount: number, cause: Figure, host: HostId) => void;

/** Each episode's accounts: what blue paid and why, and how often things happened. */
export function createLedger(network: BatchNetwork) {
  const { rules, size, slotOf, defenderOf, zoneIndex, zoneOf, tick, phase } = network;
  const width = describeFigures(rules).figures.length;
  const firstPhase = FIXED_FIGURES.length;
  const firstZone = firstPhase + rules.scenario.phaseTicks.length;
  const figures = new Float64Array(size * width);
  /** For the figures that are summed over ticks: how much each tick now adds. */
  const perTick = new Int32Array(size * width);
  const rewards: TypedBy<Slot, Float64Array> = new Float64Array(size);
  const ownRewards: TypedBy<DefenderId, Float64Array> = new Float64Array(
    size * rules.defenderCount,
  );
  let hasPaid = false;
  let onPayment: PaymentListener | null = null;

  return {
    /** The last tick's. */
    rewards,
    ownRewards,
    memory: {
      parts: [figures, perTick, rewards, ownRewards],
      resume() {
        hasPaid = true;
      },
    },

    reset(slot: Slot): void {
      figures.fill(0, slot * width, (slot + 1) * width);
      perTick.fill(0, slot * width, (slot + 1) * width);
      rewards[slot] = 0;
      ownRewards.fill(0, slot * rules.defenderCount, (slot + 1) * rules.defenderCount);
    },

    openTick(): void {
      if (!hasPaid) return;
      hasPaid = false;
      rewards.fill(0);
      ownRewards.fill(0);
    },

    /** Tells `listener` of every payment from now on. */
    listen(listener: PaymentListener): void {
      onPayment = listener;
    },

    pay(amount: number, cause: Figure, host: HostId): void {
      onPayment?.(amount, cause, host);
      const zone = zoneOf(host);
      const slot = slotOf[zone];
      const row = slot * width;
      hasPaid = true;
      rewards[slot] -= amount;
      if (defenderOf[zone] !== NONE) ownRewards[defenderOf[zone]] -= amount;
      figures[row + Figure.Score] -= amount;
      figures[row + cause] -= amount;
      figures[row + firstPhase + phase[slot]] -= amount;
      figures[row + firstZone + zoneIndex(zone)] -= amount;
    },

    count(slot: Slot, figure: Figure): void {
      figures[slot * width + figure]++;
    },

    /** From this tick on, every tick adds `change` more to the figure. `read` does the adding. */
    changeRate(slot: Slot, figure: Figure, change: number): void {
      perTick[slot * width + figure] += change;
      figures[slot * width + figure] -= change * tick[slot];
    },

    read(slot: Slot, into: Float64Array): void {
      for (let figure = 0, cell = slot * width; figure < width; figure++, cell++) {
        into[figure] = figures[cell] + perTick[cell] * tick[slot];
      }
    },
  };
}

export type Ledger = ReturnType<typeof createLedger>;
