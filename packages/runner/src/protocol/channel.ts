import { fstatSync, readSync, writeSync } from "node:fs";
import { type Frame, FrameReader } from "./frames.ts";

export interface Channel {
  /** Waits for the next frame; null when the other end has hung up. */
  receive(): { type: Frame; payload: Buffer } | null;
  /** In one write, so that the other end wakes once. */
  send(...frames: Buffer[]): void;
}

const readInto = (input: number, buffer: Buffer, offset: number) =>
  readSync(input, buffer, offset, buffer.length - offset, null);

/** Frames over two file descriptors. Waiting in the event loop would be far slower than blocking. */
export function openChannel(
  input: number,
  output: number,
  readInput = (buffer: Buffer, offset: number) => readInto(input, buffer, offset),
): Channel {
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

const POLL_MILLISECONDS = 0.06;
const MAX_REST = 1024;

function setBlocking(stream: object, isBlocking: boolean): void {
  (stream as { _handle?: { setBlocking?(is: boolean): void } })._handle?.setBlocking?.(isBlocking);
}

/**
 * Over standard input and output. Waking a core takes far longer than a tick does, so it polls for a
 * moment before it blocks. Each time that is in vain, it rests from polling for four times as many reads.
 */
export function openStandardChannel(): Channel {
  setBlocking(process.stdin, false);
  setBlocking(process.stdout, true);
  // One socket for both cannot block in only one direction.
  if (fstatSync(0).ino === fstatSync(1).ino) return openChannel(0, 1);
  let rest = 0;
  let nextRest = 1;

  function poll(buffer: Buffer, offset: number): number | undefined {
    const { stackTraceLimit } = Error;
    const deadline = performance.now() + POLL_MILLISECONDS;
    // An empty pipe is an error, whose stack trace would take longer than the wait.
    Error.stackTraceLimit = 0;
    try {
      do {
        try {
          return readInto(0, buffer, offset);
        } catch (error) {
          if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
        }
      } while (performance.now() < deadline);
      return undefined;
    } finally {
      Error.stackTraceLimit = stackTraceLimit;
    }
  }

  return openChannel(0, 1, (buffer, offset) => {
    if (rest === 0) {
      const count = poll(buffer, offset);
      if (count !== undefined) {
        nextRest = Math.max(1, nextRest - 1);
        return count;
      }
      rest = nextRest = Math.min(4 * nextRest, MAX_REST);
      setBlocking(process.stdin, true);
    }
    const count = readInto(0, buffer, offset);
    if (--rest === 0) setBlocking(process.stdin, false);
    return count;
  });
}
