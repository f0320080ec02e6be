// A thread that holds one batch, and plays one bundle after another on it.

import { Game } from "@redoubt/arenas";
import type { Batch, Chunk } from "@redoubt/sim-core";
import type { Run } from "../run.ts";
import { ChunkPlayer } from "./chunk-player.ts";
import type { Programs } from "./program.ts";
import { batchFor } from "./session.ts";

let batch: Batch | undefined;
let player: ChunkPlayer;

export async function begin({ run, programs }: { run: Run; programs: Programs }): Promise<void> {
  batch ??= batchFor(await Game.of(run.match), run);
  player = new ChunkPlayer(batch, programs, run.limits);
}

export default function play(chunk: Chunk) {
  return player.play(chunk);
}

export const end = () => player.close();
