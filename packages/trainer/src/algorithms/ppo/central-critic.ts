// The critic of MAPPO, Yu et al. (2022): it sees the true state, and no part of it is in the policy.

import type { DifferentiableModel } from "@redoubt/policy";
import type { TruthEncoder } from "@redoubt/sim-core";
import { type Batch, DecisionRows, type Encoder, lengthOf } from "@redoubt/sim-core";
import { stateValue } from "./loss.ts";

/** Has a decision for each of a rollout's samples: the same rows, with the truth after their features. */
export class CentralCritic {
  readonly rows: DecisionRows;

  constructor(
    readonly model: DifferentiableModel,
    { inputs, truth }: Encoder,
  ) {
    this.rows = new DecisionRows(inputs + (truth as TruthEncoder).inputs, 0);
  }

  /** Starts afresh. What it returns adds a decision, and must be called in that decision's tick. */
  follow(batch: Batch, encoder: Encoder) {
    const { spec, agents, size } = batch;
    const { rows } = this;
    const state = new Float32Array(lengthOf(spec.state));
    const states = Array.from({ length: size }, () => ({ tick: -1, values: state.slice() }));
    const writers: ReturnType<TruthEncoder["forSeat"]>[] = [];
    rows.clear();

    return (
      seat: number,
      tick: number,
      { features, inputs, bounds }: DecisionRows,
      decision: number,
    ) => {
      const [slot, agent] = [Math.floor(seat / agents.length), seat % agents.length];
      const { length } = spec.agents[agent].action.mask;
      writers[seat] ??= (encoder.truth as TruthEncoder).forSeat(
        spec.agents[agent],
        agents[agent].masks.subarray(slot * length, (slot + 1) * length),
      );
      if (states[slot].tick !== tick) batch.readState(slot, states[slot].values);
      states[slot].tick = tick;
      const count = bounds[decision + 1] - bounds[decision];
      let cell = rows.add(count) * rows.inputs;
      const into = rows.features;
      for (let row = 0, from = bounds[decision] * inputs; row < count; row++, cell += rows.inputs) {
        for (let input = 0; input < inputs; input++) into[cell + input] = features[from++];
        writers[seat](states[slot].values, row, into, cell + inputs);
      }
    };
  }

  /** The value of each decision so far. */
  values(): number[] {
    const { rows } = this;
    const outputs = this.model.forward(rows);
    return Array.from({ length: rows.count }, (_, decision) => stateValue(rows, decision, outputs));
  }
}
