import type { ActionSpec, Batch, Encoder, SeatEncoder, Team } from "@redoubt/sim-core";
import { DecisionRows, Random, rowsOf } from "@redoubt/sim-core";
import type { Model } from "../models/model.ts";
import type { ActionDistribution } from "./distributions.ts";

/** A model's outputs or its loss have turned NaN. */
export class NotANumberError extends Error {
  override name = "NotANumberError";
}

export interface DecisionListener {
  /** If given, it keeps all of a chunk's decisions; otherwise they last for one tick. */
  readonly rows?: DecisionRows;
  /** If given, it acts in the policy's place. The choice is then -1 if no row offers its action. */
  demonstrate?(seat: number, tick: number): number;
  /** Called while the team's distribution holds that decision. */
  onDecision(
    seat: number,
    tick: number,
    choice: number,
    rows: DecisionRows,
    decision: number,
  ): void;
}

interface SeatState {
  readonly slot: number;
  readonly agent: number;
  readonly encoder: SeatEncoder;
  readonly random: Random;
  /** The slot's part of the agent's actions. */
  readonly action: Int32Array;
  readonly timing: ActionSpec["timing"];
  /** It counts its own busy ticks, as any scored agent must. */
  idleAt: number;
}

/** Plays every seat with one model, which runs once a tick for all the agents that are idle. */
export class PolicyTeam implements Team {
  /** Hears how many rows of how many features the model is about to get, and may throw to stop it. */
  beforeForward?: (rows: number, inputs: number) => void;
  private readonly rows: DecisionRows;
  private readonly deciding: SeatState[] = [];
  private seats: SeatState[] = [];

  constructor(
    private readonly batch: Pick<Batch, "spec" | "size" | "agents" | "live">,
    private readonly encoder: Encoder,
    private readonly model: Model,
    private readonly distribution: ActionDistribution,
    private readonly listener?: DecisionListener,
  ) {
    this.rows = listener?.rows ?? new DecisionRows(encoder.inputs, encoder.choices);
  }

  begin(count: number, words: Int32Array[]): undefined {
    const { spec, size, agents } = this.batch;
    this.rows.clear();
    this.model.resetMemory?.(count * agents.length);
    this.seats = agents.flatMap((buffers, agent) => {
      const observations = rowsOf(buffers.observations, size);
      const masks = rowsOf(buffers.masks, size);
      const actions = rowsOf(buffers.actions, size);
      return Array.from({ length: count }, (_, slot) => ({
        slot,
        agent,
        encoder: this.encoder.forSeat(spec.agents[agent], observations[slot], masks[slot]),
        random: new Random(words[agent], slot),
        action: actions[slot],
        timing: spec.agents[agent].action.timing,
        idleAt: 0,
      }));
    });
  }

  act(tick: number): undefined {
    const { rows, deciding, distribution, listener } = this;
    if (listener?.rows === undefined) rows.clear();
    const { count: first, rows: firstRow } = rows;
    this.gather(tick);
    if (deciding.length === 0) return;

    this.beforeForward?.(rows.rows - firstRow, rows.inputs);
    const outputs = this.model.forward(rows, first);
    for (let index = 0; index < deciding.length; index++) {
      const seat = deciding[index];
      const { encoder, random } = seat;
      distribution.read(rows, first + index, outputs, firstRow);
      // With no choice allowed, it waits.
      if (distribution.length === 0) continue;
      if (!Number.isFinite(distribution.highest))
        throw new NotANumberError("the network's output is NaN");
      const shown = listener?.demonstrate?.(rows.seats[first + index], tick);
      const choice =
        shown === undefined ? distribution.sample(random.next()) : distribution.find(shown);
      const action = shown ?? distribution.actions[choice];
      const parts = encoder.decode?.(action, random);
      if (parts) seat.action.set(parts);
      else seat.action[0] = action;
      seat.idleAt = tick + (seat.timing?.durations[action] ?? 1);
      encoder.remember?.(action);
      listener?.onDecision(rows.seats[first + index], tick, choice, rows, first + index);
    }
  }

  /** How far that seat has come, by its encoder. */
  progressOf(slot: number, agent: number): number {
    const count = this.seats.length / this.batch.agents.length;
    return this.seats[agent * count + slot].encoder.progress?.() ?? 0;
  }

  /** Busy agents wait, and the idle ones add their decisions. */
  private gather(tick: number): void {
    const { agents, live } = this.batch;
    const { rows, deciding } = this;
    deciding.length = 0;
    for (const seat of this.seats) {
      const { slot, agent, encoder, action, timing } = seat;
      if (live[slot] === 0) continue;
      encoder.observe?.(tick);
      for (let part = 0; part < action.length; part++) action[part] = timing?.wait ?? 0;
      if (tick < seat.idleAt) continue;
      const decision = rows.count;
      encoder.encode(rows);
      // An agent may have nothing to act on.
      if (rows.count === decision) continue;
      rows.seats[decision] = slot * agents.length + agent;
      deciding.push(seat);
    }
  }
}
