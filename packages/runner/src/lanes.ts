import { type Batch, type Chunk, installedPath } from "@redoubt/sim-core";
import { ChunkPlayer, type ChunkResult, type Job } from "./chunk-player.ts";

/** Plays the chunks, on up to `workers` threads, and yields their results in order. */
export async function* playChunks(
  job: Job,
  batch: Batch,
  chunks: readonly Chunk[],
  workers: number,
): AsyncGenerator<ChunkResult> {
  const threads = Math.min(workers, chunks.length);
  if (threads === 1) {
    // Starting a thread would take longer than a small run does.
    const player = new ChunkPlayer(job, batch);
    try {
      for (const chunk of chunks) yield await player.play(chunk);
    } finally {
      await player.close();
    }
    return;
  }

  // New threads for each run: V8 compiles its best code for a thread's first simulator.
  const { Piscina } = await import("piscina");
  const pool = new Piscina<Chunk, ChunkResult>({
    filename: installedPath("dist/chunk-worker.js"),
    minThreads: threads,
    maxThreads: threads,
    workerData: job,
    // An idle thread must still hear from its sandbox.
    atomics: "disabled",
    // The simulator makes little garbage, and V8 would keep 48 MB of room for it in each thread.
    resourceLimits: { maxYoungGenerationSizeMb: 6 },
  });
  const start = (chunk: Chunk) => {
    const result = pool.run(chunk);
    result.catch(() => {}); // Those that are never awaited are rejected when the pool ends.
    return result;
  };
  try {
    // Only a few are under way at once, so that memory stays flat.
    const underWay = chunks.slice(0, 4 * threads).map(start);
    for (let next = underWay.length; underWay.length > 0; next++) {
      const result = await (underWay.shift() as Promise<ChunkResult>);
      if (next < chunks.length) underWay.push(start(chunks[next]));
      yield result;
    }
  } finally {
    await pool.destroy();
  }
}
