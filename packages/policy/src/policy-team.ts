import type { Encoder, SeatEncoder } from "@redoubt/sim-core";
import { type Batch, DecisionRows, Random, rowsOf, type Team } from "@redoubt/sim-core";
import type { Answer } from "./answer.ts";
import type { Predictor } from "./table.ts";

/** The network has answered with something other than a distribution. */
export class NotANumberError extends Error {
  override name = "NotANumberError";
}

/** Hears of each decision, for a trainer. */
export interface Recorder {
  /** If given, it keeps all of a chunk's decisions; otherwise they last for one tick. */
  readonly decisions?: DecisionRows;
  /** Called while the team's answer holds that decision. A seat is the slot times the agents, plus the agent. */
  record(seat: number, tick: number, choice: number, decisions: DecisionRows): void;
}

interface Player {
  readonly slot: number;
  readonly agent: number;
  readonly seatEncoder: SeatEncoder;
  readonly random: Random;
  /** It counts its own busy ticks, as any scored agent must. */
  idleAt: number;
}

/** Plays every seat with one network, asked once a tick for all the agents that are idle. */
export class PolicyTeam implements Team {
  private readonly decisions: DecisionRows;
  private readonly deciding: Player[] = [];
  private players: Player[] = [];

  constructor(
    private readonly batch: Pick<Batch, "spec" | "size" | "agents" | "live">,
    private readonly encoder: Encoder,
    private readonly model: Pick<Predictor, "predict">,
    private readonly answer: Answer,
    private readonly recorder?: Recorder,
  ) {
    this.decisions = recorder?.decisions ?? new DecisionRows(encoder.inputs, encoder.choices);
  }

  begin(count: number, words: Int32Array[]): undefined {
    const { spec, size, agents } = this.batch;
    this.players = agents.flatMap((buffers, agent) => {
      const observations = rowsOf(buffers.observations, size);
      const masks = rowsOf(buffers.masks, size);
      return Array.from({ length: count }, (_, slot) => ({
        slot,
        agent,
        seatEncoder: this.encoder.forSeat(spec.agents[agent], observations[slot], masks[slot]),
        random: new Random(words[agent], slot),
        idleAt: 0,
      }));
    });
  }

  act(tick: number): undefined {
    const { batch, decisions, deciding, answer, recorder } = this;
    if (recorder?.decisions === undefined) decisions.clear();
    const first = decisions.count;
    const firstRow = decisions.rows;
    this.gather(tick);
    if (deciding.length === 0) return;

    const outputs = this.model.predict(decisions.featuresFrom(first));
    for (let index = 0; index < deciding.length; index++) {
      const player = deciding[index];
      const { slot, agent } = player;
      answer.read(decisions, first + index, outputs, firstRow);
      // With no choice allowed, it waits.
      if (answer.length === 0) continue;
      if (!Number.isFinite(answer.highest))
        throw new NotANumberError("the network's output is NaN");
      const choice = answer.pick(player.random.next());
      const action = answer.actions[choice];
      const parts = player.seatEncoder.decode?.(action, player.random);
      if (parts) batch.agents[agent].actions.set(parts, slot * parts.length);
      else batch.agents[agent].actions[slot] = action;
      player.idleAt = tick + (batch.spec.agents[agent].action.timing?.durations[action] ?? 1);
      player.seatEncoder.remember?.(action);
      recorder?.record(slot * batch.agents.length + agent, tick, choice, decisions);
    }
  }

  /** Busy agents wait, and the idle ones add their decisions. */
  private gather(tick: number): void {
    const { spec, agents, live } = this.batch;
    this.deciding.length = 0;
    for (const player of this.players) {
      const { slot, agent, seatEncoder } = player;
      if (live[slot] === 0) continue;
      seatEncoder.observe?.(tick);
      const { timing, sizes } = spec.agents[agent].action;
      const { actions } = agents[agent];
      for (let part = 0; part < sizes.length; part++)
        actions[slot * sizes.length + part] = timing?.wait ?? 0;
      if (tick < player.idleAt) continue;
      const { rows, bounds } = this.decisions;
      seatEncoder.encode(this.decisions);
      // A defender may have no hosts at all.
      if (this.decisions.rows > rows) this.deciding.push(player);
      else bounds.pop();
    }
  }
}
