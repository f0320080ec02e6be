import { readSync, writeSync } from "node:fs";
import { type Frame, FrameReader } from "./frames.ts";

export interface Channel {
  /** Waits for the next frame; null when the other end has hung up. */
  receive(): { type: Frame; payload: Buffer } | null;
  send(frames: Buffer): void;
}

/** Frames over two blocking file descriptors. Blocking is the quickest way to wait. */
export function openChannel(input: number, output: number): Channel {
  const reader = new FrameReader();
  const readInput = (buffer: Buffer, offset: number) =>
    readSync(input, buffer, offset, buffer.length - offset, null);
  return {
    receive() {
      for (;;) {
        const frame = reader.next();
        if (frame !== null) return frame;
        if (reader.fill(64 * 1024, readInput) === 0) return null;
      }
    },
    send(frames) {
      for (let sent = 0; sent < frames.length; ) sent += writeSync(output, frames, sent);
    },
  };
}

/** Over standard input and output, whose pipes Node has made non-blocking. */
export function openStandardChannel(): Channel {
  for (const stream of [process.stdin, process.stdout])
    (stream as { _handle?: { setBlocking?(is: boolean): void } })._handle?.setBlocking?.(true);
  return openChannel(0, 1);
}
