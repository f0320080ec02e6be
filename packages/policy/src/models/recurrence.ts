// The minimal gated recurrent unit of Feng et al. (2024): m′ = m + σ(gate) × (candidate − m).
// Neither input depends on m, so one product gives them for all steps, and only this loop is left.

import type { DecisionRows } from "@redoubt/sim-core";
import { decay } from "../kernels/decay.ts";

/** The decisions from `first` up to `end`. */
export interface Span {
  rows: DecisionRows;
  first: number;
  end: number;
}

/** Some numbers for each row of each seat, which start at 0. A row is known by its place in its decision. */
export class Recurrence {
  private readonly ofSeat: Float32Array[] = [];

  constructor(private readonly units: number) {}

  /** `inputs` has each row's gates and then its candidates. `slopes` gets what `backward` needs. */
  forward({ rows, first, end }: Span, inputs: Float32Array, slopes?: Float32Array): Float32Array {
    const { units } = this;
    const outputs = new Float32Array(inputs.length / 2);
    for (let decision = first, out = 0; decision < end; decision++) {
      const length = (rows.bounds[decision + 1] - rows.bounds[decision]) * units;
      const state = this.stateOf(rows.seats[decision], length);
      for (let cell = 0, at = 2 * out; cell < length; at += units) {
        for (let unit = 0; unit < units; unit++, cell++, at++) {
          const small = decay(Math.abs(inputs[at]));
          const share = (inputs[at] > 0 ? 1 : small) / (1 + small);
          const change = share * (inputs[at + units] - state[cell]);
          outputs[out++] = state[cell] += change;
          if (slopes === undefined) continue;
          slopes[at] = change * (1 - share);
          slopes[at + units] = share;
        }
      }
    }
    return outputs;
  }

  /** Back-propagation through time, on a new recurrence. It turns `slopes` into the derivative by each input. */
  backward({ rows, first, end }: Span, slopes: Float32Array, byOutputs: Float32Array) {
    const { units } = this;
    for (let decision = end - 1; decision >= first; decision--) {
      const length = (rows.bounds[decision + 1] - rows.bounds[decision]) * units;
      const out = (rows.bounds[decision] - rows.bounds[first]) * units;
      const fromLater = this.stateOf(rows.seats[decision], length);
      for (let cell = 0, at = 2 * out; cell < length; at += units) {
        for (let unit = 0; unit < units; unit++, cell++, at++) {
          const byState = byOutputs[out + cell] + fromLater[cell];
          fromLater[cell] = byState * (1 - slopes[at + units]);
          slopes[at] *= byState;
          slopes[at + units] *= byState;
        }
      }
    }
    return slopes;
  }

  private stateOf(seat: number, length: number): Float32Array {
    const known = this.ofSeat[seat];
    if (known?.length >= length) return known;
    this.ofSeat[seat] = new Float32Array(length);
    if (known) this.ofSeat[seat].set(known);
    return this.ofSeat[seat];
  }
}
