import type { Team } from "@redoubt/sim-core";
import type { Failure } from "../failure.ts";
import type { FailureReport } from "../protocol/frames.ts";

/** A submission's agents, held to its limits. Its own failures are thrown as a `TeamFailure`. */
export interface ScoredTeam extends Team {
  /** Whether it can start another chunk afresh. */
  readonly isReusable: boolean;
  /** Call after each chunk. Returns what the agents printed during it. */
  takeLog(): string;
  /** The same for an opposing bundle. They are kept apart, since a log can show its side's view. */
  takeOpponentLog?(): string;
  close(): Promise<void>;
}

/** A failure, and where in the chunk it came. `tick` is null before the first. */
export class TeamFailure extends Error {
  constructor(
    readonly failure: Failure,
    readonly report: Omit<FailureReport, "message">,
    readonly tick: number | null,
    readonly isOpponents = false,
  ) {
    super(failure.message);
  }
}
