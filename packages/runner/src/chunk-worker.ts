// A worker thread of one run.

import type { Chunk } from "@redoubt/sim-core";
import { Piscina } from "piscina";
import { ChunkPlayer, type ChunkResult, type Job } from "./chunk-player.ts";

const player = ChunkPlayer.open(Piscina.workerData as Job);

export default async function play(chunk: Chunk): Promise<ChunkResult> {
  return (await player).play(chunk);
}
