import { type Batch, type Chunk, playChunk } from "@redoubt/sim-core";
import type { Limits } from "../limits.ts";
import { RemoteTeam } from "../sandbox/remote-team.ts";
import { playInTurn } from "./in-turn.ts";
import type { Program } from "./program.ts";
import { scoredPolicy } from "./scored-policy.ts";
import { type ScoredTeam, TeamFailure } from "./scored-team.ts";

export type RawResult = { log: string } & (
  | { figures: Float64Array; gathered?: object }
  | Pick<TeamFailure, "failure" | "report" | "tick">
);

export const startTeam = async (
  batch: Batch,
  program: Program,
  limits: Limits,
): Promise<ScoredTeam> =>
  "policy" in program
    ? scoredPolicy(batch, program, limits)
    : new RemoteTeam(batch, program, limits);

/** Plays one program's chunks, one at a time, on one batch. A failure leaves the batch unfit for more. */
export class ChunkPlayer {
  private team: ScoredTeam | null = null;

  constructor(
    private readonly batch: Batch,
    private readonly program: Program,
    private readonly limits: Limits,
  ) {
    // Another bundle may have had the batch, and a policy writes no messages of its own.
    for (const { messages } of batch.agents) messages.fill(0);
  }

  async play(chunk: Chunk): Promise<RawResult> {
    let { team } = this;
    try {
      team ??= this.team = await startTeam(this.batch, this.program, this.limits);
      const stopGathering = chunk.isGathered ? this.batch.gather?.() : undefined;
      const isInTurn = "playsInTurn" in this.program && this.program.playsInTurn;
      const figures = await (isInTurn ? playInTurn : playChunk)(this.batch, team, chunk);
      if (!team.isReusable) await this.close();
      return { figures, gathered: stopGathering?.(), log: team.takeLog() };
    } catch (error) {
      await this.close();
      if (!(error instanceof TeamFailure)) throw error;
      return {
        failure: error.failure,
        report: error.report,
        tick: error.tick,
        log: team?.takeLog() ?? "",
      };
    }
  }

  async close(): Promise<void> {
    const { team } = this;
    this.team = null;
    await team?.close();
  }
}
