import { type Batch, seatsOfSide, sideBatch } from "@redoubt/sim-core";
import type { Limits } from "../limits.ts";
import type { Programs } from "./program.ts";
import { playsInTurn, SeatedProgram } from "./program-team.ts";
import { type ScoredTeam, TeamFailure } from "./scored-team.ts";

/** Two bundles that meet. Each has its own processes and limits, and is given only its own side of the batch. */
export class Pairing implements ScoredTeam {
  readonly isReusable: boolean;
  /** In the arena's order, so that if both fail in one tick, the first is charged whichever is the entry. */
  private readonly sides: SeatedProgram[];
  /** A policy computes in this thread, so it goes last, while the other side's process is at work. */
  private readonly order: number[];
  private readonly opponent: number;

  constructor(batch: Batch, { own, opponent }: Required<Programs>, limits: Limits) {
    const names = batch.spec.sides.map(({ name }) => name);
    const programs = names.map((name) => (name === opponent.side ? opponent.program : own));
    this.sides = names.map(
      (name, side) =>
        new SeatedProgram(
          sideBatch(batch, name),
          seatsOfSide(batch.spec, name),
          programs[side],
          limits,
        ),
    );
    this.order = "policy" in programs[0] ? [1, 0] : [0, 1];
    this.opponent = names.indexOf(opponent.side);
    this.isReusable = !programs.some(playsInTurn);
  }

  begin(count: number, words: Int32Array[]): Promise<void> {
    return this.askBoth((side) => side.begin(count, words));
  }

  act(tick: number): Promise<void> {
    return this.askBoth((side) => side.act(tick));
  }

  takeLog(): string {
    return this.sides[1 - this.opponent].takeLog();
  }

  takeOpponentLog(): string {
    return this.sides[this.opponent].takeLog();
  }

  async close(): Promise<void> {
    await Promise.all(this.sides.map((side) => side.close()));
  }

  private async askBoth(ask: (side: SeatedProgram) => Promise<void> | undefined): Promise<void> {
    const answers: Promise<void>[] = [];
    for (const side of this.order) answers[side] = Promise.try(ask, this.sides[side]);
    for (const [side, answer] of (await Promise.allSettled(answers)).entries()) {
      if (answer.status === "fulfilled") continue;
      const error = answer.reason;
      if (side !== this.opponent || !(error instanceof TeamFailure)) throw error;
      throw new TeamFailure(error.failure, error.report, error.tick, true);
    }
  }
}
