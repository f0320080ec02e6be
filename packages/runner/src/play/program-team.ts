import type { Batch } from "@redoubt/sim-core";
import type { Limits } from "../limits.ts";
import { RemoteTeam } from "../sandbox/remote-team.ts";
import type { Program } from "./program.ts";
import { scoredPolicy } from "./scored-policy.ts";
import type { ScoredTeam } from "./scored-team.ts";

export const playsInTurn = (program: Program) =>
  "playsInTurn" in program && program.playsInTurn === true;

export const startTeam = async (
  batch: Batch,
  program: Program,
  limits: Limits,
): Promise<ScoredTeam> =>
  "policy" in program
    ? scoredPolicy(batch, program, limits)
    : new RemoteTeam(batch, program, limits);

/** A program in some of a batch's seats. It starts when it is needed, and again whenever it cannot be reused. */
export class SeatedProgram {
  private team: ScoredTeam | null = null;
  /** What teams that are closed had printed. */
  private log = "";

  /** `own` is the batch with only those seats. */
  constructor(
    private readonly own: Batch,
    private readonly seats: readonly number[],
    private readonly program: Program,
    private readonly limits: Limits,
  ) {}

  get isStarted(): boolean {
    return this.team !== null;
  }

  /** `words` has the streams of all the batch's agents, of which it is shown only its own. */
  async begin(count: number, words: Int32Array[]): Promise<void> {
    if (!this.team?.isReusable && !playsInTurn(this.program)) await this.close();
    this.team ??= await startTeam(this.own, this.program, this.limits);
    await this.team.begin(
      count,
      this.seats.map((seat) => words[seat]),
    );
  }

  act(tick: number): Promise<void> | undefined {
    return (this.team as ScoredTeam).act(tick);
  }

  takeLog(): string {
    const log = this.log + (this.team?.takeLog() ?? "");
    this.log = "";
    return log;
  }

  async close(): Promise<void> {
    await this.team?.close();
    this.log = this.takeLog();
    this.team = null;
  }
}
