import type { Alternative } from "../scenario/network.ts";

export const SUCCESS = -1;

/** What came of the attacker's latest action. */
export class Turn {
  /** Nodes of the scenario, or -1 where the action names none. */
  source = -1;
  target = -1;
  /** `SUCCESS`, or the cause that ended it. */
  verdict = SUCCESS;
  /** The alternative whose outcome the attacker got to see. */
  shown: Alternative | null = null;
  /** Whether a login was accepted. */
  hasConnected = false;
  hasExploitFailed = false;
  detectionPoint = -1;

  begin(source: number, target: number): void {
    this.source = source;
    this.target = target;
    this.verdict = SUCCESS;
    this.shown = null;
    this.hasConnected = this.hasExploitFailed = false;
    this.detectionPoint = -1;
  }
}
