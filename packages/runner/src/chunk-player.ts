import { Match } from "@redoubt/arenas";
import { type Batch, type Chunk, playChunk, type ScenarioDocument } from "@redoubt/sim-core";
import type { Limits } from "./limits.ts";
import type { Program } from "./program.ts";
import { RemoteTeam } from "./sandbox/remote-team.ts";
import { scoredPolicy } from "./scored-policy.ts";
import { type ScoredTeam, TeamFailure } from "./scored-team.ts";

/** All that a thread needs to play a run's chunks. Plain data. */
export interface Job {
  scenario: ScenarioDocument;
  red: string;
  wrappers: string[];
  batchSize: number;
  program: Program;
  limits: Limits;
}

export type ChunkResult = { log: string } & (
  | { figures: Float64Array }
  | Pick<TeamFailure, "failure" | "report" | "tick">
);

/** Plays one job's chunks, one at a time, with one simulator. */
export class ChunkPlayer {
  private team: ScoredTeam | null = null;

  static async open(job: Job): Promise<ChunkPlayer> {
    const match = await Match.open(job.scenario, job.red);
    return new ChunkPlayer(job, match.createBatch(job.batchSize, job.wrappers));
  }

  constructor(
    private readonly job: Job,
    private readonly batch: Batch,
  ) {}

  async play(chunk: Chunk): Promise<ChunkResult> {
    const { program, limits } = this.job;
    this.team ??=
      "policy" in program
        ? await scoredPolicy(this.batch, program.policy, limits)
        : new RemoteTeam(this.batch, program, limits);
    const { team } = this;
    try {
      const figures = await playChunk(this.batch, team, chunk);
      if (!team.isReusable) await this.close();
      return { figures, log: team.takeLog() };
    } catch (error) {
      await this.close();
      if (!(error instanceof TeamFailure)) throw error;
      return {
        failure: error.failure,
        report: error.report,
        tick: error.tick,
        log: team.takeLog(),
      };
    }
  }

  async close(): Promise<void> {
    const { team } = this;
    this.team = null;
    await team?.close();
  }
}
