import { DecisionRows, InputError, MASKED, type Random } from "@redoubt/sim-core";
import type { Transition } from "./transitions.ts";

/** The latest transitions, as plain data that a checkpoint can hold. */
export interface ReplayContents {
  /** How many have ever been added. */
  count: number;
  rows: Float32Array;
}

const MAX_BYTES = 40 * 2 ** 20;
/** The whole numbers that a 32-bit float holds exactly. */
const BITS = 24;
const HEAD = 3;

type RowShape = { inputs: number; choices: number };
const widthOf = ({ inputs, choices }: RowShape) => HEAD + 2 * inputs + Math.ceil(choices / BITS);

export function emptyReplay(shape: RowShape, capacity: number): ReplayContents {
  const most = Math.floor(MAX_BYTES / 4 / widthOf(shape));
  if (capacity > most)
    throw new InputError(`"replaySize" can be at most ${most} with this network`);
  return { count: 0, rows: new Float32Array(capacity * widthOf(shape)) };
}

/** A row is the choice, the reward, the discount, the features before and after, and a bit for each next choice. */
export class ReplayMemory {
  private readonly width: number;
  private readonly capacity: number;
  private readonly states: DecisionRows;
  private readonly nextStates: DecisionRows;

  constructor(
    private readonly contents: ReplayContents,
    private readonly shape: RowShape,
  ) {
    this.width = widthOf(shape);
    this.capacity = contents.rows.length / this.width;
    this.states = new DecisionRows(shape.inputs, shape.choices);
    this.nextStates = new DecisionRows(shape.inputs, shape.choices);
  }

  add({ features, choice, reward, discount, nextFeatures, nextActions }: Transition): void {
    const { inputs, choices } = this.shape;
    const row = this.row(this.contents.count++ % this.capacity);
    row.set([choice, reward, discount]);
    row.set(features, HEAD);
    row.set(nextFeatures, HEAD + inputs);
    const bits = row.subarray(HEAD + 2 * inputs).fill(0);
    for (let next = 0; next < choices; next++)
      if (nextActions[next] !== MASKED) bits[(next / BITS) | 0] += 1 << (next % BITS);
  }

  /** A uniform minibatch, which is valid until the next. */
  sample(size: number, random: Random) {
    const { states, nextStates, shape } = this;
    const { inputs, choices } = shape;
    const length = Math.min(this.contents.count, this.capacity);
    const rows = Array.from({ length: size }, () => this.row(random.below(length)));
    for (const into of [states, nextStates]) {
      const start = into === states ? HEAD : HEAD + inputs;
      into.clear();
      for (const row of rows) {
        const cell = into.add(1) * inputs;
        into.features.set(row.subarray(start, start + inputs), cell);
      }
    }

    /** What each should be worth, given a model's outputs for `nextStates`. */
    const targetsFor = (nextOutputs: Float32Array) =>
      rows.map((row, place) => {
        const [choice, reward, discount] = [row[0], row[1], row[2]];
        const cell = place * (choices + 1);
        let best = discount > 0 ? -Infinity : 0;
        for (let first = 0; discount > 0 && first < choices; first += BITS) {
          for (let bits = row[HEAD + 2 * inputs + first / BITS] | 0; bits !== 0; bits &= bits - 1)
            best = Math.max(best, nextOutputs[cell + first + 31 - Math.clz32(bits & -bits)]);
        }
        return { cell: cell + choice, value: reward + discount * best };
      });
    return { states, nextStates, targetsFor };
  }

  private row(index: number): Float32Array {
    return this.contents.rows.subarray(index * this.width, (index + 1) * this.width);
  }
}
