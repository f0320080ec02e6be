import { type Game, opponentOf } from "@redoubt/arenas";
import { type Batch, InputError, type Recorder, type Seed } from "@redoubt/sim-core";
import type { Replay } from "./replay.ts";

/** The replay of the episode that a batch's first slot is playing. */
export class LiveReplay {
  private followed: { batch: Batch; recorder: Recorder; seed: Seed; episode: number } | null = null;
  private lack = "nothing is being recorded; give a render mode, and reset";

  constructor(private readonly game: Game) {}

  /** Returns the batch to use in its place. */
  follow(batch: Batch): Batch {
    return {
      ...batch,
      reset: (slot, seed, episode) => {
        if (slot === 0) this.followed = { batch, recorder: batch.record(0), seed, episode };
        batch.reset(slot, seed, episode);
      },
      step: () => {
        const isLive = batch.live[0] === 1;
        batch.step();
        if (isLive) this.followed?.recorder.capture();
      },
      memory: () => {
        const memory = batch.memory();
        const resume = (forkSeed?: Seed) => {
          memory.resume?.(forkSeed);
          this.followed = null;
          this.lack = "a restored episode has no recording; the next reset starts one";
        };
        return { ...memory, resume };
      },
    };
  }

  soFar(): Replay {
    if (this.followed === null) throw new InputError(this.lack);
    const { batch, recorder, seed, episode } = this.followed;
    const { arena, match, side } = this.game;
    const figures = new Float64Array(batch.spec.figures.length);
    batch.readFigures(0, figures);
    const score = figures[batch.spec.figures.indexOf(side.metrics[0].figure)];
    return {
      submission: "Your agent",
      bundle: "",
      arena: arena.name,
      scenario: match.scenario.name,
      red: opponentOf(match),
      seed,
      episode,
      episodes: episode + 1,
      agents: batch.spec.agents.map(({ name }) => name),
      score,
      storedScore: score,
      discrepancy: null,
      recording: recorder.finish(),
    };
  }
}
