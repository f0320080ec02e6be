import { Game } from "@redoubt/arenas";
import { type Batch, type Recorder, rowsOf } from "@redoubt/sim-core";
import type { Bundle } from "../bundle/bundle.ts";
import { isChallenge } from "../bundle/challenge.ts";
import { SubmissionError } from "../failure.ts";
import { chunkSizeOf, chunksOf, enter, type Run } from "../run.ts";
import type { CommandOptions } from "../sandbox/command-launch.ts";
import { batchFor, openOnBatch } from "./session.ts";

export interface RecordedEpisode {
  agents: string[];
  recording: object;
  figures: Record<string, number>;
}

/** Plays an episode again, with the rest of its chunk: a module's episodes share its variables. */
export async function recordEpisode(
  bundle: Bundle,
  run: Run,
  episode: number,
  options: CommandOptions,
): Promise<RecordedEpisode> {
  const game = await Game.of(run.match);
  const entered = await enter(bundle, run);
  const batch = batchFor(game, entered);
  const chunk = chunksOf(run, game.arena)[Math.floor(episode / chunkSizeOf(run, game.arena))];
  const slot = episode - chunk.first;
  // Episodes that are played in turn owe nothing to later ones.
  if (isChallenge(entered.match)) chunk.count = slot + 1;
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
  await using session = await openOnBatch(bundle, entered, { ...batch, reset, step }, options);
  const played = await session.play(chunk);
  if ("failure" in played) throw new SubmissionError(played.failure.status, played.failure.message);
  const row = rowsOf(played.figures, chunk.count)[slot];
  return {
    agents: batch.spec.agents.map(({ name }) => name),
    recording: (recorder as Recorder).finish(),
    figures: Object.fromEntries(batch.spec.figures.map((name, index) => [name, row[index]])),
  };
}
