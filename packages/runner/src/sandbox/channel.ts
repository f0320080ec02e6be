import { readSync, writeSync } from "node:fs";
import { type Frame, FrameReader } from "../protocol/frames.ts";

const DESCRIPTOR = 3;
const reader = new FrameReader();
const readInput = (buffer: Buffer, offset: number) =>
  readSync(DESCRIPTOR, buffer, offset, buffer.length - offset, null);

/** Waits for the next frame; null when the runner has hung up. Blocking is the quickest way to wait. */
export function receive(): { type: Frame; payload: Buffer } | null {
  for (;;) {
    const frame = reader.next();
    if (frame !== null) return frame;
    if (reader.fill(64 * 1024, readInput) === 0) return null;
  }
}

export function send(frame: Buffer): void {
  for (let sent = 0; sent < frame.length; ) sent += writeSync(DESCRIPTOR, frame, sent);
}
