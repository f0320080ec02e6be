import { type Fault, keyOfFault } from "./target/fault.ts";
import { CELLS } from "./target/recorder-memory.ts";
import type { Target } from "./target/target.ts";

/** AFL's classes of counts, as bits: 1, 2, 3, 4 to 7, 8 to 15, 16 to 31, 32 to 127, and more. */
const CLASSES = Uint8Array.from(
  { length: 256 },
  (_, count) => 1 << [2, 3, 4, 8, 16, 32, 128, 256].findIndex((limit) => count < limit),
);

interface Failing {
  status: "trap" | "limit";
  fault: Fault;
  input: Uint8Array;
}

/** The inputs that are worth keeping, of those that a target runs from now on. */
export class Finds {
  /** Each entered a new block, took a new transition, or took one a new number of times. */
  readonly corpus: Uint8Array[] = [];
  /** The shortest input for each distinct fault. */
  readonly failing = new Map<string, Failing>();
  private readonly seen = new Uint8Array(CELLS);
  private blocks = 0;

  constructor(private readonly target: Target) {
    target.forgetBlocks();
  }

  /** Call after each run, with its input in the first `length` bytes. */
  consider(input: Uint8Array, length: number): void {
    const { target, seen } = this;
    const { status, entries, blocksReached } = target;
    let isNew = blocksReached > this.blocks;
    this.blocks = blocksReached;
    if (status !== "ok") {
      const fault = target.fault as Fault;
      const key = keyOfFault(fault);
      if (length < (this.failing.get(key)?.input.length ?? Infinity))
        this.failing.set(key, { status, fault, input: input.slice(0, length) });
      return;
    }
    for (let index = 0; index < target.length; index++) {
      const cell = entries[index] >> 8;
      const bit = CLASSES[entries[index] & 255];
      isNew ||= (seen[cell] & bit) === 0;
      seen[cell] |= bit;
    }
    if (isNew) this.corpus.push(input.slice(0, length));
  }

  get inputs(): Uint8Array[] {
    return [...this.corpus, ...this.failing.values().map(({ input }) => input)];
  }
}
