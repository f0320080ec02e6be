// What goes through Redis: an order for each run, and a job for each of its chunks.

import type { Arena, Chunk } from "@redoubt/sim-core";
import { type Bundle, bundleOf } from "../bundle/bundle.ts";
import type { Failure } from "../failure.ts";
import type { Run } from "../run.ts";

/** Raise it when these messages change, so that older workers never meet them. */
const FORMAT_VERSION = 2;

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

export function encodeOrder({ files }: Bundle, run: Run): string {
  const encoded = [...files].map(([name, bytes]) => [name, bytes.toBase64()]);
  return JSON.stringify({ files: encoded, run });
}

export function decodeOrder(text: string): { bundle: Bundle; run: Run } {
  const { files, run }: { files: [name: string, base64: string][]; run: Run } = JSON.parse(text);
  const decoded = new Map(files.map(([name, base64]) => [name, Uint8Array.fromBase64(base64)]));
  return { bundle: bundleOf(decoded, "the order"), run };
}
