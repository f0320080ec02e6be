import { readSync, writeSync } from "node:fs";
import { type Frame, FrameReader } from "./frames.ts";
import { createPoller } from "./polling.ts";

export interface Channel {
  /** Waits for the next frame; null when the other end has hung up. */
  receive(): { type: Frame; payload: Buffer } | null;
  /** In one write, so that the other end wakes once. */
  send(...frames: Buffer[]): void;
}

/** Frames over two file descriptors. Waiting in the event loop would be far slower than blocking. */
export function openChannel(input: number, output: number, beforeRead?: () => void): Channel {
  function readInput(buffer: Buffer, offset: number): number {
    beforeRead?.();
    return readSync(input, buffer, offset, buffer.length - offset, null);
  }
  const reader = new FrameReader();
  let joined = Buffer.alloc(0);
  function write(bytes: Buffer, length: number): void {
    for (let sent = 0; sent < length;) sent += writeSync(output, bytes, sent, length - sent, null);
  }
  return {
    receive() {
      for (;;) {
        const frame = reader.next();
        if (frame !== null) return frame;
        if (reader.fill(64 * 1024, readInput) === 0) return null;
      }
    },
    send(...frames) {
      if (frames.length === 1) return write(frames[0], frames[0].length);
      const length = frames.reduce((sum, frame) => sum + frame.length, 0);
      if (joined.length < length) joined = Buffer.allocUnsafe(length);
      let end = 0;
      for (const frame of frames) {
        joined.set(frame, end);
        end += frame.length;
      }
      write(joined, length);
    },
  };
}

/** Over standard input and output. */
export function openStandardChannel(): Channel {
  for (const stream of [process.stdin, process.stdout] as object[])
    (stream as { _handle?: { setBlocking?(is: boolean): void } })._handle?.setBlocking?.(true);
  return openChannel(0, 1, createPoller(0));
}
