import { architectureOf, type Policy } from "@redoubt/policy";
import type { Failure } from "../failure.ts";
import type { Limits } from "../limits.ts";

const MULTIPLICATIONS_PER_SECOND = 1e10;
const FLOAT_BYTES = 4;
/** A tick's rows lie in arrays with room to grow, and each answer has an action beside it. */
const ROW_COPIES = { inputs: 1.5, outputs: 2.5 };

/** What a policy uses is reckoned from its sizes before the work is done, and so is the same on every machine. */
export class PolicyBudget {
  private readonly secondsPerRow: number;
  private readonly fixedBytes: number;
  /** The numbers for each row, beside its features. */
  private readonly rowCells: number;
  private chunkRows = 0;

  constructor(
    policy: Policy,
    private readonly limits: Limits,
  ) {
    const { choices, memory, work, bytes } = architectureOf(policy).measure(policy);
    this.secondsPerRow = work / MULTIPLICATIONS_PER_SECOND;
    this.fixedBytes = bytes;
    this.rowCells = ROW_COPIES.outputs * (choices + 1) + memory;
  }

  beginChunk(): void {
    this.chunkRows = 0;
  }

  /** Counts one tick's rows of that many features, and returns the limit that they would pass, if any. */
  spend(rows: number, inputs: number): Failure | undefined {
    const { memoryMb, tickSeconds, cpuSeconds } = this.limits;
    const rowBytes = FLOAT_BYTES * (ROW_COPIES.inputs * inputs + this.rowCells);
    const late = (seconds: number, span: string): Failure => ({
      status: "timeout",
      message: `its network needs over ${seconds} s of CPU time for one ${span}`,
    });
    this.chunkRows += rows;
    if (this.fixedBytes + rows * rowBytes > memoryMb * 2 ** 20)
      return { status: "memory", message: `its network needs over ${memoryMb} MB of memory` };
    if (rows * this.secondsPerRow > tickSeconds) return late(tickSeconds, "tick");
    if (this.chunkRows * this.secondsPerRow > cpuSeconds)
      return late(cpuSeconds, "chunk of episodes");
    return undefined;
  }
}
