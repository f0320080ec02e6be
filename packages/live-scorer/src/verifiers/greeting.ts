import type { Socket } from "node:net";
import { Down } from "../checks/down.ts";

const MAX_GREETING_BYTES = 8 * 1024;

/** In SMTP and FTP, each line but the last has a hyphen after its code. */
export const LAST_REPLY_LINE = /^\d{3}(?!-)[^\n]*\n/m;

export function checkGreetingSize(bytes: number): void {
  if (bytes > MAX_GREETING_BYTES) throw new Down("too_large", "its greeting is over 8 KiB");
}

/**
 * Reads a greeting up to the end of `lastLine`, under the cap. The bytes are put back and the socket
 * is left paused, so that a client library can take it from the start.
 */
export function peekGreeting(socket: Socket, lastLine: RegExp): Promise<string> {
  return new Promise((resolve, reject) => {
    let received = Buffer.alloc(0);
    const onClose = () =>
      reject(new Down("protocol", `it hung up before the end of a greeting ${received}`));
    function onData(chunk: Buffer): void {
      received = Buffer.concat([received, chunk]);
      const match = lastLine.exec(received.toString("latin1", 0, MAX_GREETING_BYTES));
      const length = match ? match.index + match[0].length : received.length;
      try {
        checkGreetingSize(length);
      } catch (error) {
        reject(error);
      }
      if (!match) return;
      socket.off("data", onData).off("close", onClose).pause().unshift(received);
      resolve(received.toString("utf8", 0, length));
    }
    socket.on("data", onData).on("close", onClose);
  });
}
