import type { Socket } from "node:net";
import * as Type from "typebox";
import { portNumber } from "../game/settings.ts";
import { builtIn, expectText } from "./built-in.ts";

const MAX_REPLY_BYTES = 64 * 1024;
const SILENCE_MILLISECONDS = 1000;

/** Until the socket closes, the cap is reached or it falls silent. */
function readReply(socket: Socket): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    socket
      .setTimeout(SILENCE_MILLISECONDS, () => socket.destroy())
      .on("data", (chunk: Buffer) => {
        chunks.push(chunk);
        if (socket.bytesRead >= MAX_REPLY_BYTES) socket.destroy();
      })
      // A service that answers and closes without reading `send` resets the connection too.
      .on("error", (error) => chunks.length === 0 && reject(error))
      .on("close", () => resolve(Buffer.concat(chunks).toString("utf8", 0, MAX_REPLY_BYTES)));
  });
}

export const tcp = builtIn({
  name: "tcp",
  fields: {
    port: portNumber,
    send: Type.Optional(Type.String()),
    text: Type.Optional(Type.String()),
  },
  complete: (given) => given,
  async probe({ port, send, text }, context) {
    const socket = await context.connect(port);
    if (send !== undefined) socket.write(send);
    const reply = await readReply(socket);
    expectText(reply, text);
    return reply;
  },
});
