import { get, type IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { text as readText } from "node:stream/consumers";
import * as Type from "typebox";
import { Down } from "../checks/down.ts";
import { authorityOf } from "../game/notation.ts";
import { builtIn, expectText } from "./built-in.ts";
import { CA_FIELD, open, transportOf } from "./tls.ts";

const MAX_HEADER_BYTES = 16 * 1024;
const MAX_REDIRECTS = 3;
const REDIRECTS = [301, 302, 303, 307, 308];

const FIELDS = {
  path: Type.Optional(Type.String({ pattern: "^/", description: "start it with /" })),
  text: Type.Optional(Type.String()),
};

/** With a socket of our own there is no agent, and so no proxy and no second look-up. */
function request(socket: Socket, { host, pathname, search }: URL): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const options = {
      createConnection: () => socket,
      path: pathname + search,
      headers: { host, connection: "close" },
      maxHeaderSize: MAX_HEADER_BYTES,
    };
    get(options, resolve)
      .on("error", reject)
      .on("close", () => reject(new Error("it hung up without a response")));
  });
}

const webVerifier = (scheme: "http" | "https") =>
  builtIn({
    name: scheme,
    fields: (scheme === "https" ? { ...FIELDS, ...CA_FIELD } : FIELDS) as typeof FIELDS,
    complete: ({ path = "/", text, ...given }, folder) => ({
      ...{ path, text },
      ...transportOf({ ...given, tls: scheme === "https" ? "implicit" : "none" }, folder, {
        plain: 80,
        implicit: 443,
      }),
    }),
    async probe(settings, context) {
      let url = new URL(`${scheme}://${authorityOf(settings)}${settings.path}`);
      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        const response = await request(await open(settings, context), url);
        const { statusCode = 0, statusMessage, headers } = response;
        if (statusCode >= 200 && statusCode < 300) {
          const body = await readText(response);
          expectText(body, settings.text);
          return body;
        }
        response.destroy();
        if (!REDIRECTS.includes(statusCode) || headers.location === undefined)
          throw new Down("protocol", `it answered ${statusCode} ${statusMessage}`);
        const next = new URL(headers.location, url);
        if (next.protocol !== url.protocol || next.host !== url.host)
          throw new Down("protocol", `it redirects elsewhere, to ${headers.location}`);
        url = next;
      }
      throw new Down("protocol", `it redirects more than ${MAX_REDIRECTS} times`);
    },
    reasonFor: ({ code }) => (code === "HPE_HEADER_OVERFLOW" ? "too_large" : undefined),
  });

export const http = webVerifier("http");
export const https = webVerifier("https");
