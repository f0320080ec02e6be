import type { Defence } from "../scenario/network.ts";
import type { Ending } from "./engine.ts";
import type { Machines } from "./machines.ts";

/** The defender's score: a point for each step that it holds out, less what downtime and the attacker's nodes cost. */
export class Accounts {
  /** The last step's. */
  reward = 0;
  stepsHeld = 0;
  /** Summed over those steps: what availability lacked of 1, and the share of the nodes that the attacker owned. */
  private downtime = 0;
  private compromise = 0;

  constructor(
    private readonly defence: Defence,
    private readonly machines: Machines,
    private readonly maxSteps: number,
  ) {}

  reset(): void {
    this.reward = this.stepsHeld = this.downtime = this.compromise = 0;
  }

  get downtimePoints(): number {
    return 0 - this.defence.downtimeCost * this.downtime;
  }

  get compromisePoints(): number {
    return 0 - this.defence.compromiseCost * this.compromise;
  }

  get score(): number {
    return this.stepsHeld + this.downtimePoints + this.compromisePoints;
  }

  get meanAvailability(): number {
    return 1 - this.downtime / Math.max(1, this.stepsHeld);
  }

  /** Call at the end of each step. The one in which the attacker wins pays nothing. */
  settle(ending: Ending | null): void {
    const { machines } = this;
    const before = this.score;
    if (ending !== "goal" && ending !== "sla-breach") {
      this.stepsHeld++;
      this.downtime += 1 - machines.availability;
      this.compromise += machines.ownedCount / machines.network.nodes.length;
    }
    if (ending === "eviction") this.payForRest();
    this.reward = this.score - before;
  }

  /** With the attacker gone, every step to the limit is held. Blocks are lifted, but re-imagings take their time. */
  private payForRest(): void {
    const { machines } = this;
    const { nodes } = machines.network;
    const rest = this.maxSteps - machines.step;
    const weights = nodes.reduce((sum, { weight }) => sum + weight, 0);
    this.stepsHeld += rest;
    for (const [node, { weight }] of nodes.entries())
      this.downtime += (Math.min(rest, machines.downtimeLeft(node)) * weight) / weights;
  }
}
