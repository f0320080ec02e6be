// What goes through Redis. A sender tells each worker all that it wants of it, again and again, and a
// worker answers until it is no longer asked. So any message may be lost, and any key.

import { hash } from "node:crypto";
import type { Chunk } from "@redoubt/sim-core";
import { type Bundle, bundleOf } from "../bundle/bundle.ts";
import type { Logs } from "../play/chunk-player.ts";
import type { ChunkResult, FailedChunk } from "../play/session.ts";
import type { Contestants, Run } from "../run.ts";

/** Raise it when these messages change, so that older workers never meet them. */
const FORMAT_VERSION = 4;

export const keyOf = (...parts: string[]) => ["redoubt", FORMAT_VERSION, ...parts].join(":");

/** The set of workers' ids. Each has a `Presence` under its own key, for as long as it renews it. */
export const ROSTER = keyOf("workers");
export const presenceKey = (worker: string) => keyOf("worker", worker);

export interface Presence {
  name: string;
  /** 0 once it is leaving. */
  lanes: number;
}

/** A run's turn on one worker. What is large goes in parcels, which are stored when a worker asks. */
export interface Order {
  id: string;
  owner?: string;
  parcels: { bundle: string; opponent?: string; run: string };
  chunks: Chunk[];
}

/** It replaces that sender's earlier ones. */
export interface ToWorker {
  sender: string;
  orders: Order[];
}

export type Played = Logs & ({ figures: string } | FailedChunk);

/** An obstacle is a fault of the worker's machine, and no result. */
export type Answer = { played: Played } | { obstacle: string } | { isLeaving: true };

/** A chunk is known by its first episode. */
export type Reply = { order: string } & ({ first: number; answer: Answer } | { needs: string });
export type ToSender = { worker: string } & Reply;

/** Each is known by its contents, so that turns, runs and senders share it. */
export function parcelsOf({ bundle, opponent }: Contestants, run: Run) {
  const text = JSON.stringify(run);
  const parcelOf = ({ hash, files }: Bundle) => ({
    key: keyOf("bundle", hash),
    pack: () => JSON.stringify([...files].map(([name, bytes]) => [name, bytes.toBase64()])),
  });
  return {
    bundle: parcelOf(bundle),
    opponent: opponent && parcelOf(opponent),
    run: { key: keyOf("run", hash("sha256", text)), pack: () => text },
  };
}

export function unpackBundle(text: string): Bundle {
  const files: [name: string, base64: string][] = JSON.parse(text);
  const decoded = new Map(files.map(([name, base64]) => [name, Uint8Array.fromBase64(base64)]));
  return bundleOf(decoded, "the order");
}

/** Figures go as their bytes, since JSON has no NaN, infinity or negative zero. */
export function encodeResult(result: ChunkResult): Played {
  if ("failure" in result) return result;
  return { ...result, figures: new Uint8Array(result.figures.slice().buffer).toBase64() };
}

export function decodeResult(played: Played): ChunkResult {
  if ("failure" in played) return played;
  return { ...played, figures: new Float64Array(Uint8Array.fromBase64(played.figures).buffer) };
}
