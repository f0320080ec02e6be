import { Figure } from "../src/rules/codes.ts";
import { ownRewards, rewards } from "./buffers.ts";
import type { Episode } from "./episode.ts";
import type { Host } from "./network.ts";
import { paid } from "./news.ts";
import { phaseCount, zoneCount } from "./scenario.ts";

/** An episode's accounts: what blue paid and why, and how often things happened. */
export class Ledger {
  /** Whether each payment is told. */
  isWatched: bool = false;
  private readonly figures: StaticArray<f64> = new StaticArray<f64>(
    Figure.Phases + phaseCount + zoneCount,
  );
  private readonly counts: StaticArray<i32> = new StaticArray<i32>(Figure.Phases);
  /** For the figures that are summed over ticks: how much each tick now adds. */
  private readonly perTick: StaticArray<i32> = new StaticArray<i32>(Figure.Phases);

  constructor(private readonly episode: Episode) {}

  reset(): void {
    this.figures.fill(0);
    this.counts.fill(0);
    this.perTick.fill(0);
  }

  pay(amount: f64, cause: Figure, host: Host): void {
    if (this.isWatched) paid(this.episode.slot, host.index, cause, amount);
    const defender = host.defender;
    rewards[this.episode.slot] -= amount;
    if (defender) ownRewards[defender.seat] -= amount;
    const figures = this.figures;
    figures[Figure.Score] -= amount;
    figures[cause] -= amount;
    figures[Figure.Phases + this.episode.phase] -= amount;
    figures[Figure.Phases + phaseCount + host.zone.index] -= amount;
  }

  count(figure: Figure): void {
    this.counts[figure]++;
  }

  /** From this tick on, every tick adds `change` more to the figure. `read` does the adding. */
  changeRate(figure: Figure, change: i32): void {
    this.perTick[figure] += change;
    this.figures[figure] -= change * this.episode.tick;
  }

  read(figure: Figure): f64 {
    if (figure >= Figure.Phases) return this.figures[figure];
    let total = this.figures[figure] + <f64>this.perTick[figure] * this.episode.tick;
    const defenders = this.episode.defenders;
    for (let index = 0; index < defenders.length; index++) {
      if (figure === Figure.ProcessAlerts) total += defenders[index].processAlerts;
      if (figure === Figure.NetworkAlerts) total += defenders[index].networkAlerts;
    }
    return total + this.counts[figure];
  }
}
