import { Game, opponentOf } from "@redoubt/arenas";
import { type Batch, type Recorder, rowsOf } from "@redoubt/sim-core";
import { chargedTo, errorOf } from "../failure.ts";
import { type Contestants, chunkSizeOf, chunksOf, enter, isInTurn, type Run } from "../run.ts";
import type { CommandOptions } from "../sandbox/command-launch.ts";
import { batchFor, openOnBatch } from "./session.ts";

export interface RecordedEpisode {
  agents: string[];
  recording: object;
  figures: Record<string, number>;
}

/** Plays an episode again, with the rest of its chunk: a module's episodes share its variables. */
export async function recordEpisode(
  contestants: Contestants,
  run: Run,
  episode: number,
  options: CommandOptions,
): Promise<RecordedEpisode> {
  const game = await Game.of(run.match);
  const entered = await enter(contestants.bundle, run);
  const batch = batchFor(game, entered);
  const chunk = chunksOf(run, game.arena)[Math.floor(episode / chunkSizeOf(run, game.arena))];
  const slot = episode - chunk.first;
  // Episodes that are played in turn owe nothing to later ones.
  if (isInTurn(entered)) chunk.count = slot + 1;
  let recorder: Recorder | undefined;
  const reset: Batch["reset"] = (row, seed, number) => {
    if (number === episode) recorder = batch.record(row);
    batch.reset(row, seed, number);
  };
  const step = () => {
    const isLive = batch.live[slot % batch.size] === 1;
    batch.step();
    if (isLive) recorder?.capture();
  };
  await using session = await openOnBatch(contestants, entered, { ...batch, reset, step }, options);
  const played = await session.play(chunk);
  if ("failure" in played) {
    const { failure } = played;
    throw errorOf(failure.isOpponents ? chargedTo(opponentOf(run.match), failure) : failure);
  }
  const row = rowsOf(played.figures, chunk.count)[slot];
  return {
    agents: batch.spec.agents.map(({ name }) => name),
    recording: (recorder as Recorder).finish(),
    figures: Object.fromEntries(batch.spec.figures.map((name, index) => [name, row[index]])),
  };
}
