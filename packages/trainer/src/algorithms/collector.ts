import type { ActionDistribution, DecisionListener, Model } from "@redoubt/policy";
import { findEncoding, PolicyTeam } from "@redoubt/policy";
import { meanOf } from "@redoubt/runner";
import type { Batch, Chunk, DecisionRows, Encoder } from "@redoubt/sim-core";
import { playChunk, rowsOf, sideBatch } from "@redoubt/sim-core";
import type { TrainingGame } from "../recipe/opponents.ts";
import type { RecipeSettings } from "../recipe/settings.ts";

/** What an algorithm does with experience, as it comes. */
export interface ExperienceListener extends DecisionListener {
  /**
   * What the seat's latest decision earned, discounted to its tick, and what a point is now worth to it.
   * Called just before the seat's next `onDecision`, with its rows, or else at the episode's end.
   */
  onOutcome(seat: number, reward: number, discount: number, next?: DecisionRows): void;
  onStep?(): void;
  /** Multiplies rewards as they are summed, and so the discount too. */
  readonly scale?: number;
}

/** Plays whole episodes of one game exactly as a scored policy does, and tells what each decision earned. */
export class Collector {
  /** As the learner's side has it. */
  readonly batch: Batch;
  /** With the seats of an opposing bundle. */
  private readonly whole: Batch;
  readonly encoder: Encoder;

  constructor(
    private readonly game: TrainingGame,
    private readonly settings: RecipeSettings,
    size = settings.episodesPerUpdate,
  ) {
    this.whole = game.createBatch(size, settings.wrappers);
    this.batch = sideBatch(this.whole, game.side.name);
    this.encoder = findEncoding(game.side, settings.network).createEncoder(this.batch.spec);
  }

  async collect(chunk: Chunk, model: Model, choices: ActionDistribution, to: ExperienceListener) {
    const { batch, encoder } = this;
    const { discount, reward } = this.settings;
    const agents = batch.agents.length;
    // For each seat: whether a decision awaits its outcome, its rewards so far, and what a point is worth to it.
    const isPending = new Uint8Array(chunk.count * agents);
    const rewards = new Float64Array(isPending.length);
    const worth = new Float64Array(isPending.length);
    const progress = new Float64Array(isPending.length);
    let steps = 0;

    const team = new PolicyTeam(batch, encoder, model, choices, {
      rows: to.rows,
      demonstrate: to.demonstrate,
      onDecision(seat, tick, choice, rows, decision) {
        if (isPending[seat]) to.onOutcome(seat, rewards[seat], worth[seat], rows);
        to.onDecision(seat, tick, choice, rows, decision);
        isPending[seat] = 1;
        if (reward === "progress") progress[seat] = progressOf(seat);
        rewards[seat] = 0;
        worth[seat] = to.scale ?? 1;
      },
    });

    const progressOf = (seat: number) => team.progressOf((seat / agents) | 0, seat % agents);

    function pointsOf(seat: number, slot: number): number {
      if (reward === "own") return batch.ownReward(slot, seat % agents);
      if (reward === "team") return batch.rewards[slot];
      const before = progress[seat];
      progress[seat] = progressOf(seat);
      return progress[seat] - before;
    }

    function step(): void {
      for (let slot = 0; slot < chunk.count; slot++) steps += batch.live[slot];
      batch.step();
      for (let seat = 0; seat < isPending.length; seat++) {
        if (!isPending[seat]) continue;
        const slot = (seat / agents) | 0;
        rewards[seat] += worth[seat] * pointsOf(seat, slot);
        worth[seat] *= discount;
        isPending[seat] = batch.live[slot];
        if (!isPending[seat]) to.onOutcome(seat, rewards[seat], 0);
      }
      to.onStep?.();
    }

    const both = (await this.game.sparring?.beside(team, this.whole)) ?? team;
    const episodes = rowsOf(await playChunk({ ...this.whole, step }, both, chunk), chunk.count);
    const column = batch.spec.figures.indexOf(this.game.side.metrics[0].figure);
    return { episodes, steps, score: meanOf(episodes.map((figures) => figures[column])) };
  }
}
