import type { Batch } from "../contract/batch.ts";
import { STREAM_WORDS } from "../random/random.ts";
import { type Seed, streamWords } from "../random/seeds.ts";
import { rowsOf } from "./buffers.ts";

/** Consecutive episodes of one seed. */
export interface Chunk {
  seed: Seed;
  first: number;
  count: number;
  /** Whether its result is to hold what the batch gathers. */
  isGathered?: boolean;
}

/** Whatever plays all the seats of a batch, in this process or in others. */
export interface Team {
  /** Starts afresh on the first `count` slots. `words` has each agent's streams, one per slot. */
  begin(count: number, words: Int32Array[]): Promise<void> | undefined;
  /** Fills in the batch's actions and messages for every live slot. */
  act(tick: number): Promise<void> | undefined;
}

/** Adds a chunk's rows of figures to a column for each figure. */
export function appendColumns(
  columns: Record<string, number[]>,
  names: readonly string[],
  rows: Float64Array,
): void {
  for (const [first, name] of names.entries()) {
    columns[name] ??= [];
    for (let cell = first; cell < rows.length; cell += names.length) columns[name].push(rows[cell]);
  }
}

/** For each agent, the words of its stream in each of those episodes. */
export function agentStreams({ agents }: Batch, seed: Seed, episodes: number[]): Int32Array[] {
  const words = agents.map(() => new Int32Array(episodes.length * STREAM_WORDS));
  for (const [slot, episode] of episodes.entries()) {
    streamWords(seed, episode, "agents", words.length).forEach((word, index) => {
      words[Math.floor(index / STREAM_WORDS)][slot * STREAM_WORDS + (index % STREAM_WORDS)] = word;
    });
  }
  return words;
}

/** Plays a chunk to its end, and returns its figures: one row for each episode. */
export async function playChunk(batch: Batch, team: Team, chunk: Chunk): Promise<Float64Array> {
  const { seed, first, count } = chunk;
  const episodes = Array.from({ length: count }, (_, slot) => first + slot);
  for (const [slot, episode] of episodes.entries()) batch.reset(slot, seed, episode);
  await team.begin(count, agentStreams(batch, seed, episodes));

  for (let tick = 0; batch.live.includes(1); tick++) {
    const answer = team.act(tick);
    if (answer !== undefined) await answer;
    batch.step();
  }

  const figures = new Float64Array(count * batch.spec.figures.length);
  for (const [slot, row] of rowsOf(figures, count).entries()) batch.readFigures(slot, row);
  return figures;
}
