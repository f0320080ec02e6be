import { type Batch, type Chunk, playChunk, type Team } from "@redoubt/sim-core";
import { TeamFailure } from "./scored-team.ts";

/** Plays a chunk's episodes one after another on a batch of one, as the challenge's own script does. */
export async function playInTurn(batch: Batch, team: Team, chunk: Chunk): Promise<Float64Array> {
  const { figures: names, maxSteps } = batch.spec;
  const figures = new Float64Array(chunk.count * names.length);
  for (let slot = 0; slot < chunk.count; slot++) {
    try {
      const episode = { ...chunk, first: chunk.first + slot, count: 1 };
      figures.set(await playChunk(batch, team, episode), slot * names.length);
      // That script also asks for an action after the last tick, and entries count on it.
      await team.act(maxSteps);
    } catch (error) {
      if (!(error instanceof TeamFailure)) throw error;
      throw new TeamFailure(
        error.failure,
        { ...error.report, slot },
        error.tick,
        error.isOpponents,
      );
    }
  }
  return figures;
}
