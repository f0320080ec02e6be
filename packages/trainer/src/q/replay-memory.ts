import { InputError, MASKED } from "@redoubt/sim-core";
import type { Transition } from "./episodes.ts";

/** The latest transitions, as plain data that a checkpoint can hold. */
export interface Memories {
  /** How many have ever been added. */
  count: number;
  rows: Float32Array;
}

const MAX_BYTES = 40 * 2 ** 20;
/** The whole numbers that a 32-bit float holds exactly. */
const BITS = 24;
const HEAD = 3;

type Shape = { inputs: number; choices: number };
const widthOf = ({ inputs, choices }: Shape) => HEAD + 2 * inputs + Math.ceil(choices / BITS);

export function noMemories(shape: Shape, capacity: number): Memories {
  const most = Math.floor(MAX_BYTES / 4 / widthOf(shape));
  if (capacity > most)
    throw new InputError(`"replaySize" can be at most ${most} with this network`);
  return { count: 0, rows: new Float32Array(capacity * widthOf(shape)) };
}

/** A row is the choice, the reward, the discount, the features before and after, and a bit for each next choice. */
export class ReplayMemory {
  private readonly width: number;
  private readonly capacity: number;

  constructor(
    readonly memories: Memories,
    private readonly shape: Shape,
  ) {
    this.width = widthOf(shape);
    this.capacity = memories.rows.length / this.width;
  }

  get length(): number {
    return Math.min(this.memories.count, this.capacity);
  }

  add({ features, choice, reward, discount, nextFeatures, nextActions }: Transition): void {
    const { inputs, choices } = this.shape;
    const row = this.row(this.memories.count++ % this.capacity);
    row.set([choice, reward, discount]);
    row.set(features, HEAD);
    row.set(nextFeatures, HEAD + inputs);
    const bits = row.subarray(HEAD + 2 * inputs).fill(0);
    for (let next = 0; next < choices; next++)
      if (nextActions[next] !== MASKED) bits[(next / BITS) | 0] += 1 << (next % BITS);
  }

  /** Those transitions, with their features gathered for a network. */
  gather(indices: readonly number[]) {
    const { inputs, choices } = this.shape;
    const rows = indices.map((index) => this.row(index));
    const [features, nextFeatures] = [HEAD, HEAD + inputs].map((start) => {
      const all = new Float32Array(rows.length * inputs);
      for (const [place, row] of rows.entries())
        all.set(row.subarray(start, start + inputs), place * inputs);
      return all;
    });

    /** What each should be worth, given a network's outputs for `nextFeatures`. */
    const targetsFor = (nextOutputs: Float32Array) =>
      rows.map((row, place) => {
        const discount = row[2];
        let best = -Infinity;
        for (let first = 0; discount > 0 && first < choices; first += BITS) {
          for (let bits = row[HEAD + 2 * inputs + first / BITS] | 0; bits !== 0; bits &= bits - 1)
            best = Math.max(
              best,
              nextOutputs[place * (choices + 1) + first + 31 - Math.clz32(bits & -bits)],
            );
        }
        return {
          cell: place * (choices + 1) + row[0],
          value: row[1] + (discount > 0 ? discount * best : 0),
        };
      });
    return { features, nextFeatures, targetsFor };
  }

  private row(index: number): Float32Array {
    return this.memories.rows.subarray(index * this.width, (index + 1) * this.width);
  }
}
