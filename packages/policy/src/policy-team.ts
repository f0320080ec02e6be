import { type Batch, Random, rowsOf, type Team } from "@redoubt/sim-core";
import { Decisions } from "./decisions.ts";
import type { Encoder, Perception } from "./encoders/encoder.ts";
import type { Model } from "./perceptron.ts";
import { Softmax } from "./softmax.ts";

/** The network has answered with something other than a distribution. */
export class NotANumberError extends Error {
  override name = "NotANumberError";
}

/** Keeps a chunk's decisions, for a trainer. */
export interface Recorder {
  readonly decisions: Decisions;
  /** Called for each decision in turn. A seat is the slot times the agents, plus the agent. */
  record(seat: number, tick: number, answer: Softmax, choice: number): void;
}

interface Player {
  readonly slot: number;
  readonly agent: number;
  readonly perception: Perception;
  readonly random: Random;
  /** It counts its own busy ticks, as any scored agent must. */
  idleAt: number;
}

/** Plays every seat with one network, asked once a tick for all the agents that are idle. */
export class PolicyTeam implements Team {
  /** How many rows the network has been asked in this chunk. */
  rowsAsked = 0;
  private readonly decisions: Decisions;
  private readonly answer = new Softmax();
  private readonly deciding: Player[] = [];
  private players: Player[] = [];

  constructor(
    private readonly batch: Pick<Batch, "spec" | "size" | "agents" | "live">,
    private readonly encoder: Encoder,
    private readonly model: Model,
    private readonly recorder?: Recorder,
  ) {
    this.decisions = recorder?.decisions ?? new Decisions(encoder.inputs, encoder.choices);
  }

  begin(count: number, words: Int32Array[]): undefined {
    const { spec, size, agents } = this.batch;
    this.rowsAsked = 0;
    this.players = agents.flatMap((buffers, agent) => {
      const observations = rowsOf(buffers.observations, size);
      const masks = rowsOf(buffers.masks, size);
      return Array.from({ length: count }, (_, slot) => ({
        slot,
        agent,
        perception: this.encoder.perceive(spec.agents[agent], observations[slot], masks[slot]),
        random: new Random(words[agent], slot),
        idleAt: 0,
      }));
    });
  }

  act(tick: number): undefined {
    const { batch, decisions, deciding, answer, recorder } = this;
    if (recorder === undefined) decisions.clear();
    const first = decisions.count;
    const firstRow = decisions.rows;
    this.gather(tick);
    if (deciding.length === 0) return;

    const outputs = this.model.predict(decisions.featuresFrom(first));
    this.rowsAsked += decisions.rows - firstRow;
    for (let index = 0; index < deciding.length; index++) {
      const player = deciding[index];
      const { slot, agent } = player;
      answer.read(decisions, first + index, outputs, firstRow);
      if (answer.length === 0) throw new Error("the arena's mask allows no action");
      if (Number.isNaN(answer.odds[0])) throw new NotANumberError("the network's output is NaN");
      const choice = answer.pick(player.random.next());
      const action = answer.actions[choice];
      batch.agents[agent].actions[slot] = action;
      player.idleAt = tick + (batch.spec.agents[agent].action.timing?.durations[action] ?? 1);
      player.perception.remember?.(action);
      recorder?.record(slot * batch.agents.length + agent, tick, answer, choice);
    }
  }

  /** Busy agents wait, and the idle ones add their decisions. */
  private gather(tick: number): void {
    const { spec, agents, live } = this.batch;
    this.deciding.length = 0;
    for (const player of this.players) {
      const { slot, agent, perception } = player;
      if (live[slot] === 0) continue;
      perception.observe?.(tick);
      agents[agent].actions[slot] = spec.agents[agent].action.timing?.wait ?? 0;
      if (tick < player.idleAt) continue;
      const { rows, bounds } = this.decisions;
      perception.describe(this.decisions);
      // A defender may have no hosts at all.
      if (this.decisions.rows > rows) this.deciding.push(player);
      else bounds.pop();
    }
  }
}
