import type { Reason, Verdict } from "@redoubt/sim-core";

/** Ends a check from any depth, with a reason of its own. */
export class Down extends Error {
  constructor(
    readonly reason: Reason,
    detail: string,
  ) {
    super(detail);
  }

  get verdict(): Verdict {
    return { up: false, reason: this.reason, detail: this.message };
  }
}
