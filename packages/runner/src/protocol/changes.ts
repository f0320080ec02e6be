import type { Changes } from "@redoubt/sim-core";
import { Frame, HEADER_BYTES } from "./frames.ts";

/** A cell's index as a 32-bit number, and its value as a double. */
const ENTRY_BYTES = 12;

/** A tick as the cells that changed, then `live`: some fifty times shorter than the observations. */
export function packChanges({ observations, masks, cells }: Changes, live: Uint8Array): Buffer {
  const entriesEnd = HEADER_BYTES + cells.length * ENTRY_BYTES;
  const frame = Buffer.allocUnsafe(entriesEnd + live.length);
  const view = new DataView(frame.buffer, frame.byteOffset);
  view.setUint32(0, frame.length - HEADER_BYTES, true);
  view.setUint32(4, Frame.Changes, true);
  for (let index = 0, at = HEADER_BYTES; at < entriesEnd; index++, at += ENTRY_BYTES) {
    const cell = cells.items[index];
    const value =
      cell < observations.length ? observations[cell] : masks[cell - observations.length];
    view.setUint32(at, cell, true);
    view.setFloat64(at + 4, value, true);
  }
  frame.set(live, entriesEnd);
  return frame;
}

export function unpackChanges(
  payload: Buffer,
  { observations, masks }: Omit<Changes, "cells">,
  live: Uint8Array,
): void {
  const entriesEnd = payload.length - live.length;
  const view = new DataView(payload.buffer, payload.byteOffset);
  for (let at = 0; at < entriesEnd; at += ENTRY_BYTES) {
    const cell = view.getUint32(at, true);
    const value = view.getFloat64(at + 4, true);
    if (cell < observations.length) observations[cell] = value;
    else masks[cell - observations.length] = value;
  }
  payload.copy(live, 0, entriesEnd);
}

/** Whether the changes are shorter than `wholeBytes`. */
export function areShorter({ cells }: Changes, wholeBytes: number): boolean {
  return cells.length * ENTRY_BYTES < wholeBytes;
}
