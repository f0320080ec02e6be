import { type Batch, type Chunk, playChunk } from "@redoubt/sim-core";
import type { Limits } from "../limits.ts";
import { playInTurn } from "./in-turn.ts";
import { Pairing } from "./pairing.ts";
import type { Programs } from "./program.ts";
import { playsInTurn, startTeam } from "./program-team.ts";
import { type ScoredTeam, TeamFailure } from "./scored-team.ts";

/** The start of what the entry printed, and of what an opposing bundle did. */
export interface Logs {
  log: string;
  opponentLog?: string;
}

const logsOf = (team: ScoredTeam | null): Logs => ({
  log: team?.takeLog() ?? "",
  opponentLog: team?.takeOpponentLog?.(),
});

export type RawResult = Logs &
  (
    | { figures: Float64Array; gathered?: object }
    | Pick<TeamFailure, "failure" | "report" | "tick" | "isOpponents">
  );

/** Plays one entry's chunks, one at a time, on one batch. A failure leaves the batch unfit for more. */
export class ChunkPlayer {
  private team: ScoredTeam | null = null;

  constructor(
    private readonly batch: Batch,
    private readonly programs: Programs,
    private readonly limits: Limits,
  ) {
    // Another bundle may have had the batch, and a policy writes no messages of its own.
    for (const { messages } of batch.agents) messages.fill(0);
  }

  async play(chunk: Chunk): Promise<RawResult> {
    const { batch, limits } = this;
    const { own, opponent } = this.programs;
    let { team } = this;
    try {
      team ??= this.team = opponent
        ? new Pairing(batch, { own, opponent }, limits)
        : await startTeam(batch, own, limits);
      const stopGathering = chunk.isGathered ? this.batch.gather?.() : undefined;
      const isInTurn = playsInTurn(own) || playsInTurn(opponent?.program ?? own);
      const figures = await (isInTurn ? playInTurn : playChunk)(this.batch, team, chunk);
      if (!team.isReusable) await this.close();
      return { figures, gathered: stopGathering?.(), ...logsOf(team) };
    } catch (error) {
      await this.close();
      if (!(error instanceof TeamFailure)) throw error;
      return {
        failure: error.failure,
        report: error.report,
        tick: error.tick,
        isOpponents: error.isOpponents,
        ...logsOf(team),
      };
    }
  }

  async close(): Promise<void> {
    const { team } = this;
    this.team = null;
    await team?.close();
  }
}
