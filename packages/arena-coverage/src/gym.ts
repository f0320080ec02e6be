import { allocateTeam, ChangeLog, type TeamBuffers, writeDecision } from "@redoubt/sim-core";
import { type Coverage, coverageOf } from "./coverage.ts";
import { Episode } from "./episode.ts";
import type { Harness } from "./scenario.ts";
import type { Fault } from "./target/fault.ts";
import type { Execution, Status } from "./target/target.ts";
import { describeAgent, MATRIX } from "./views.ts";

export interface RawStep {
  status: Status;
  /** Why the status is not `ok`. */
  fault: Fault | null;
  inputData: Uint8Array;
  stepCoverage: Coverage;
}

export interface GymStep {
  /** 256 × 256, row by row: the row is the destination. The next step reuses it. */
  observation: Uint8Array;
  reward: number;
  done: boolean;
  /** `totalCoverage` is the episode's own record, which goes on growing. */
  info: RawStep & { totalCoverage: Coverage };
}

/** One environment with gym_fuzz1ng's interface. It has no step limit, and can be stepped after `done`. */
export class CoverageGym {
  readonly eof: number;
  readonly dictSize: number;
  readonly inputSize: number;
  private readonly agent: ReturnType<typeof describeAgent>;
  private readonly buffers: TeamBuffers<Uint8Array>;
  private readonly log: ChangeLog;
  private readonly episode: Episode;

  constructor(private readonly harness: Harness) {
    this.agent = describeAgent(harness, MATRIX);
    ({ eof: this.eof, dictSize: this.dictSize, inputSize: this.inputSize } = this.agent.layout);
    this.buffers = allocateTeam([this.agent], 1) as TeamBuffers<Uint8Array>;
    this.log = new ChangeLog(this.buffers.observations, this.buffers.masks);
    this.episode = new Episode(harness, MATRIX.create(this.log, 0), Infinity);
  }

  /** Clears the episode's record, runs nothing, and returns zeros. */
  reset(): Uint8Array {
    this.log.clear();
    this.episode.reset();
    return this.buffers.observations;
  }

  step(action: ArrayLike<number>): GymStep {
    const { episode } = this;
    this.log.clear();
    const { status, fault, inputData, stepCoverage } = this.describe(
      episode.step(this.check(action), 0),
    );
    return {
      observation: this.buffers.observations,
      reward: episode.reward,
      done: episode.isTerminated,
      info: { status, fault, inputData, stepCoverage, totalCoverage: episode.total },
    };
  }

  /** Runs an action, and leaves the episode as it is. */
  stepRaw(action: ArrayLike<number>): RawStep {
    return this.describe(this.harness.run(this.check(action), 0));
  }

  private check(action: ArrayLike<number>): Int32Array {
    writeDecision(action, this.agent, this.buffers, 0);
    return this.buffers.actions;
  }

  private describe(execution: Execution): RawStep {
    return {
      status: execution.status,
      fault: execution.fault,
      inputData: this.harness.dictionary.lastInput(),
      stepCoverage: coverageOf(execution),
    };
  }
}
