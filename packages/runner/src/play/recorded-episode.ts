import { Game } from "@redoubt/arenas";
import { rowsOf } from "@redoubt/sim-core";
import type { Bundle } from "../bundle/bundle.ts";
import { SubmissionError } from "../failure.ts";
import { chunksOf, enter, type Run } from "../run.ts";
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
  const chunk = chunksOf(run, game.arena)[Math.floor(episode / batch.size)];
  const slot = episode - chunk.first;
  const recorder = batch.record(slot);
  const step = () => {
    const isLive = batch.live[slot] === 1;
    batch.step();
    if (isLive) recorder.capture();
  };
  await using session = await openOnBatch(bundle, entered, { ...batch, step }, options);
  const played = await session.play(chunk);
  if ("failure" in played) throw new SubmissionError(played.failure.status, played.failure.message);
  const row = rowsOf(played.figures, chunk.count)[slot];
  return {
    agents: batch.spec.agents.map(({ name }) => name),
    recording: recorder.finish(),
    figures: Object.fromEntries(batch.spec.figures.map((name, index) => [name, row[index]])),
  };
}
