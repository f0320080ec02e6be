import { rowsOf } from "@redoubt/sim-core";
import type { Bundle } from "./bundle/bundle.ts";
import { openCrew } from "./crew.ts";
import { chunkEpisodesOf, chunksOf, orderFor, type RunOptions, type Trial } from "./evaluate.ts";
import { SubmissionError } from "./failure.ts";

export interface RecordedEpisode {
  agents: string[];
  recording: object;
  figures: Record<string, number>;
}

/** Plays an episode again, with the rest of its chunk: a module's episodes share its variables. */
export async function recordEpisode(
  bundle: Bundle,
  trial: Trial,
  episode: number,
  options: RunOptions,
): Promise<RecordedEpisode> {
  const chunk = chunksOf(trial)[Math.floor(episode / chunkEpisodesOf(trial.match))];
  const slot = episode - chunk.first;
  const order = orderFor(bundle, trial, options);
  const { batch } = order;
  const recorder = batch.record(slot);
  const step = () => {
    const isLive = batch.live[slot] === 1;
    batch.step();
    if (isLive) recorder.capture();
  };
  const crew = await openCrew({ ...order, batch: { ...batch, step } }, 0, options);
  const played = await crew.play(chunk).finally(() => crew.close());
  if ("failure" in played) throw new SubmissionError(played.failure.status, played.failure.message);
  const row = rowsOf(played.figures, chunk.count)[slot];
  return {
    agents: batch.spec.agents.map(({ name }) => name),
    recording: recorder.finish(),
    figures: Object.fromEntries(batch.spec.figures.map((name, index) => [name, row[index]])),
  };
}
