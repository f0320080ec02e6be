import { get, type IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { CookieJar } from "tough-cookie";
import * as Type from "typebox";
import { Down } from "../checks/down.ts";
import { authorityOf } from "../game/notation.ts";
import { SettingError } from "../game/settings.ts";
import { builtIn, textVerdict } from "./built-in.ts";
import { decode } from "./decode.ts";
import { CA_FIELD, open, transportOf } from "./tls.ts";

const MAX_HEADER_BYTES = 16 * 1024;
const MAX_REDIRECTS = 3;
const REDIRECTS = [301, 302, 303, 307, 308];
const USUAL_HEADERS = {
  "User-Agent": "Mozilla/5.0 (compatible; Redoubt)",
  Accept: "*/*",
  Connection: "close",
};

type Headers = Record<string, string>;

const FIELDS = {
  path: Type.Optional(Type.String({ pattern: "^/", description: "start it with /" })),
  text: Type.Optional(Type.String()),
  headers: Type.Optional(
    Type.Record(
      Type.String({ pattern: "^[\\w.-]+$" }),
      Type.String({ pattern: "^[ -~]*$", description: "give one line of ASCII" }),
      { additionalProperties: false, description: "name a header with letters, digits and -" },
    ),
  ),
};

/** As old servers expect it, and so that two spellings are one header. */
const capitalised = (name: string) =>
  name.toLowerCase().replace(/(?<=^|-)[a-z]/g, (letter) => letter.toUpperCase());

function readHeaders(given: Headers): { headers: Headers; site?: string } {
  const { Host: site, ...others } = Object.fromEntries(
    Object.entries(given).map(([name, value]) => [capitalised(name), value.trim()]),
  );
  if (site !== undefined && (/[/\\?#@]/.test(site) || !URL.canParse(`http://${site}`)))
    throw new SettingError("headers.Host", 'must be a name such as "shop.example.org"');
  return { headers: { ...USUAL_HEADERS, ...others }, site };
}

/** With a socket of our own there is no agent, and so no proxy and no second look-up. */
function request(socket: Socket, url: URL, headers: Headers): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const options = {
      createConnection: () => socket,
      path: url.pathname + url.search,
      headers: { Host: url.host, ...headers },
      maxHeaderSize: MAX_HEADER_BYTES,
      // Browsers take bare line feeds and odd headers too. No connection carries a second request.
      insecureHTTPParser: true,
    };
    get(options, resolve)
      .on("error", reject)
      .on("close", () => reject(new Error("it hung up without a response")));
  });
}

/** Node gives a header's bytes as Latin-1, and a URL would encode those again. */
const escapeBytes = (location: string) =>
  location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);

const webVerifier = (scheme: "http" | "https") =>
  builtIn({
    name: scheme,
    fields: (scheme === "https" ? { ...FIELDS, ...CA_FIELD } : FIELDS) as typeof FIELDS,
    complete: ({ path = "/", text, headers = {}, ...given }, folder) => ({
      ...{ path, text },
      ...readHeaders(headers),
      ...transportOf({ ...given, tls: scheme === "https" ? "implicit" : "none" }, folder, {
        plain: 80,
        implicit: 443,
      }),
    }),
    async probe(settings, context) {
      const { port, path, text, headers, site = authorityOf(settings) } = settings;
      let url = new URL(`${scheme}://${site}${path}`);
      const { host, hostname } = url;
      const isOurs = ({ origin }: URL) =>
        [host, `${hostname}:${port}`, authorityOf(settings)].some(
          (authority) => origin === new URL(`${scheme}://${authority}`).origin,
        );
      const server = settings.site === undefined ? settings : { ...settings, host: hostname };
      let jar: CookieJar | undefined;

      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        const Cookie = [headers.Cookie, jar?.getCookieStringSync(url.href)]
          .filter(Boolean)
          .join("; ");
        const socket = await open(server, context);
        const response = await request(socket, url, Cookie ? { ...headers, Cookie } : headers);
        const { statusCode = 0, statusMessage, headers: received } = response;
        if (statusCode >= 200 && statusCode < 300) {
          const body = Buffer.concat(await Array.fromAsync(response));
          return textVerdict(decode(body, received["content-type"]), text);
        }
        response.destroy();
        if (!REDIRECTS.includes(statusCode) || received.location === undefined)
          throw new Down("protocol", `it answered ${statusCode} ${statusMessage}`);
        jar ??= new CookieJar(undefined, { looseMode: true, rejectPublicSuffixes: false });
        for (const cookie of received["set-cookie"] ?? [])
          jar.setCookieSync(cookie, url.href, { ignoreError: true });
        url = new URL(escapeBytes(received.location), url);
        if (!isOurs(url))
          throw new Down("protocol", `it redirects elsewhere, to ${received.location}`);
      }
      throw new Down("protocol", `it redirects more than ${MAX_REDIRECTS} times`);
    },
    reasonFor: ({ code }) => (code === "HPE_HEADER_OVERFLOW" ? "too_large" : undefined),
  });

export const http = webVerifier("http");
export const https = webVerifier("https");
