import { bytesOf } from "@redoubt/sim-core";

export const PROTOCOL_VERSION = 1;

/** A frame is its payload's length and its type, as little-endian 32-bit numbers, and the payload. */
export const HEADER_BYTES = 8;

/** See docs/protocol.md. */
export enum Frame {
  Hello = 1,
  Begin,
  Ready,
  Observe,
  Actions,
  Log,
  Failure,
  Reset,
  Masks,
  Feedback,
  Query,
  /** Only for the host of modules: the bundle's script, and one of its files. */
  Module,
  File,
  /** A short `Observe`: for modules, and for anyone where the observation is sparse. */
  Changes,
  Setup,
  Save,
  Restore,
  Reports,
}

/** What a `Failure` frame holds. */
export interface FailureReport {
  message: string;
  /** Where the agent was, if it was running. */
  agent?: string;
  slot?: number;
  /** The author's file and line. */
  at?: string;
  stack?: string;
  isOutOfMemory?: boolean;
}

function totalBytes(parts: readonly ArrayBufferView[]): number {
  return parts.reduce((sum, part) => sum + part.byteLength, 0);
}

/** A team's arrays lie end to end, and one long copy is quicker than many short ones. */
function joinNeighbours(parts: readonly ArrayBufferView[]): Uint8Array[] {
  const joined: Uint8Array[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last?.buffer === part.buffer && last.byteOffset + last.length === part.byteOffset)
      joined[joined.length - 1] = new Uint8Array(
        last.buffer,
        last.byteOffset,
        last.length + part.byteLength,
      );
    else joined.push(bytesOf(part));
  }
  return joined;
}

/** A frame made of arrays that change in place, such as a batch's observations. */
export class Packet {
  readonly payloadBytes: number;
  private readonly parts: Uint8Array[];
  private readonly frame: Buffer;

  constructor(type: Frame, parts: readonly ArrayBufferView[]) {
    this.parts = joinNeighbours(parts);
    this.payloadBytes = totalBytes(parts);
    this.frame = Buffer.allocUnsafe(HEADER_BYTES + this.payloadBytes);
    this.frame.writeUInt32LE(this.payloadBytes, 0);
    this.frame.writeUInt32LE(type, 4);
  }

  /** The frame for what the arrays hold now. Valid until the next call. */
  pack(): Buffer {
    let offset = HEADER_BYTES;
    for (const part of this.parts) {
      this.frame.set(part, offset);
      offset += part.length;
    }
    return this.frame;
  }

  /** Copies a payload of the right length into the arrays. */
  unpack(payload: Uint8Array): void {
    let offset = 0;
    for (const part of this.parts) {
      part.set(payload.subarray(offset, offset + part.length));
      offset += part.length;
    }
  }
}

export function textFrame(type: Frame, text: string): Buffer {
  return new Packet(type, [Buffer.from(text)]).pack();
}

export function jsonFrame(type: Frame, value: unknown): Buffer {
  return textFrame(type, JSON.stringify(value));
}

/** Cuts a stream of bytes into frames. A frame's payload is valid until more bytes are added. */
export class FrameReader {
  private buffer = Buffer.allocUnsafe(256 * 1024);
  private start = 0;
  private end = 0;

  /** The type and payload length of the frame that comes next, once they have arrived. */
  peek(): { type: Frame; length: number } | null {
    if (this.end - this.start < HEADER_BYTES) return null;
    return {
      length: this.buffer.readUInt32LE(this.start),
      type: this.buffer.readUInt32LE(this.start + 4),
    };
  }

  next(): { type: Frame; payload: Buffer } | null {
    const header = this.peek();
    const first = this.start + HEADER_BYTES;
    if (header === null || first + header.length > this.end) return null;
    this.start = first + header.length;
    return { type: header.type, payload: this.buffer.subarray(first, this.start) };
  }

  add(bytes: Buffer): void {
    this.fill(bytes.length, (buffer, offset) => bytes.copy(buffer, offset));
  }

  /** Makes room for at least `room` bytes, and lets `read` put some there. Returns how many it did. */
  fill(room: number, read: (buffer: Buffer, offset: number) => number): number {
    if (this.start === this.end) this.start = this.end = 0;
    if (this.end + room > this.buffer.length) {
      const held = this.buffer.subarray(this.start, this.end);
      this.buffer = Buffer.allocUnsafe(Math.max(this.buffer.length, 2 * (held.length + room)));
      this.end = held.copy(this.buffer);
      this.start = 0;
    }
    const count = read(this.buffer, this.end);
    this.end += count;
    return count;
  }
}
