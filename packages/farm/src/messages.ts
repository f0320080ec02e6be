// What goes through Redis: an order for each run, and a job for each of its chunks.

import { Match } from "@redoubt/arenas";
import { bundleOf, type Failure, type Limits, type Order, orderFor } from "@redoubt/runner";
import type { Arena, Chunk, ScenarioDocument } from "@redoubt/sim-core";

/** Raise it when these messages change, so that older workers never meet them. */
const FORMAT_VERSION = 1;

/** A queue for each rules version, so that a worker of another release takes nothing from it. */
export const queueOf = ({ name, rulesVersion }: Arena) =>
  `redoubt-${FORMAT_VERSION}-${name}-rules-${rulesVersion}`;

/** Its sender keeps the key alive. Once it is gone, nobody waits for the run's chunks. */
export const orderKey = (run: string) => `redoubt:order:${run}`;

export interface ChunkJob {
  run: string;
  rulesVersion: number;
  chunk: Chunk;
}

/** JSON keeps every double exactly. Null for a chunk that nobody waits for. */
export type ChunkAnswer = ({ log: string } & ({ figures: number[] } | { failure: Failure })) | null;

interface EncodedOrder {
  files: [name: string, base64: string][];
  scenario: ScenarioDocument;
  red: string;
  batchSize: number;
  limits: Limits;
}

export function encodeOrder({ bundle, match, batch, limits }: Order): string {
  return JSON.stringify({
    files: [...bundle.files].map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]),
    scenario: match.scenario,
    red: match.opponent.name,
    batchSize: batch.size,
    limits,
  } satisfies EncodedOrder);
}

export async function decodeOrder(text: string): Promise<Order> {
  const { files, scenario, red, batchSize, limits }: EncodedOrder = JSON.parse(text);
  const decoded = new Map(files.map(([name, base64]) => [name, Buffer.from(base64, "base64")]));
  const match = await Match.open(scenario, red);
  return orderFor(bundleOf(decoded, "the order"), { match, episodes: batchSize }, { limits });
}
