import { CELLS } from "./target/recorder-memory.ts";
import type { Execution } from "./target/target.ts";

/** What some runs have covered. A transition's index is 256 × its destination + its source. */
export class Coverage {
  /** How often each transition was taken. The sums do not wrap. */
  readonly counts = new Map<number, number>();
  crashes = 0;
  private readonly pathHashes = new Set<bigint>();
  private readonly countedPathHashes = new Set<bigint>();

  get transitions(): number {
    return this.counts.size;
  }

  /** How many distinct sets of transitions the runs took. */
  get paths(): number {
    return this.pathHashes.size;
  }

  /** The same, but sets whose counts differ are distinct too. */
  get pathsWithCounts(): number {
    return this.countedPathHashes.size;
  }

  /** Returns whether the run's path is new. */
  add({ status, length, entries, hashes }: Execution): boolean {
    if (status === "trap") this.crashes++;
    if (status !== "ok") return false;
    for (let index = 0; index < length; index++)
      this.count(entries[index] >> 8, entries[index] & 255);
    const { paths } = this;
    this.countedPathHashes.add(hashes[1]);
    return this.pathHashes.add(hashes[0]).size > paths;
  }

  merge(other: Coverage): this {
    for (const [cell, count] of other.counts) this.count(cell, count);
    for (const hash of other.pathHashes) this.pathHashes.add(hash);
    for (const hash of other.countedPathHashes) this.countedPathHashes.add(hash);
    this.crashes += other.crashes;
    return this;
  }

  /** 256 × 256, row by row. */
  matrix(): Float64Array {
    const matrix = new Float64Array(CELLS);
    for (const [cell, count] of this.counts) matrix[cell] = count;
    return matrix;
  }

  toJSON(): Record<"transitions" | "crashes" | "paths" | "pathsWithCounts", number> {
    const { transitions, crashes, paths, pathsWithCounts } = this;
    return { transitions, crashes, paths, pathsWithCounts };
  }

  private count(cell: number, times: number): void {
    this.counts.set(cell, (this.counts.get(cell) ?? 0) + times);
  }
}

export function coverageOf(execution: Execution): Coverage {
  const coverage = new Coverage();
  coverage.add(execution);
  return coverage;
}
