import * as Type from "typebox";
import { portNumber } from "../game/settings.ts";
import { builtIn, textVerdict } from "./built-in.ts";
import { decode } from "./decode.ts";

const MAX_REPLY_BYTES = 64 * 1024;
const SILENCE_MILLISECONDS = 1000;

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
    const chunks: Buffer[] = [];
    const soFar = () =>
      textVerdict(decode(Buffer.concat(chunks).subarray(0, MAX_REPLY_BYTES)), text);
    // A healthy service may say nothing, or never stop.
    context.atDeadline(() => (chunks.length > 0 || !text ? soFar() : undefined));
    if (send !== undefined) socket.write(send);

    return new Promise((resolve, reject) => {
      socket
        .setTimeout(SILENCE_MILLISECONDS)
        // Silence ends only a reply that has begun, and that has `text`.
        .on("timeout", () => chunks.length > 0 && soFar().up && socket.destroy())
        .on("data", (chunk: Buffer) => {
          chunks.push(chunk);
          if (socket.bytesRead >= MAX_REPLY_BYTES) socket.destroy();
        })
        // A service that answers and closes without reading `send` resets the connection too.
        .on("error", (error) => chunks.length === 0 && reject(error))
        .on("close", () => resolve(soFar()));
    });
  },
});
