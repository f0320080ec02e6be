import type { Socket } from "node:net";
import { ImapFlow } from "imapflow";
import * as Type from "typebox";
import { MAX_CHECK_BYTES } from "../checks/connections.ts";
import { line, MAX_TIMEOUT_MS } from "../game/settings.ts";
import { builtIn, upWith } from "./built-in.ts";
import { peekGreeting } from "./greeting.ts";
import { lineCap } from "./line-cap.ts";
import { open, startTls, TLS_FIELDS, tlsOptions, transportOf } from "./tls.ts";

/** A parsed token takes about fifty times its size. */
const MOST_TOKENS = 10_000;
/** Anyone can send mail, so a huge header must not take the service over a cap. */
const HEADER_START = { key: "HEADER", start: 0, maxLength: 2048 };

export const imap = builtIn({
  name: "imap",
  fields: { username: line, password: line, mailbox: Type.Optional(line), ...TLS_FIELDS },
  complete: (given, folder) => ({
    mailbox: "INBOX",
    ...given,
    ...transportOf(given, folder, { plain: 143, implicit: 993 }),
  }),
  async probe(settings, context) {
    const { host, port, tls, username, password, mailbox } = settings;
    const socket = await open(settings, context);
    const greeting = await peekGreeting(socket, /\n/);
    const count = lineCap();
    const capped = (stream: Socket) =>
      stream.prependListener("data", (chunk: Buffer) => {
        const excess = count(chunk);
        if (excess === undefined) return;
        client.emit("error", excess);
        // At once, so that it does not read this chunk.
        client.close();
      });
    const client: ImapFlow = new ImapFlow({
      ...{ host, port },
      auth: { user: username, pass: password },
      secure: tls === "implicit",
      doSTARTTLS: tls === "starttls",
      transport: {
        connect(_, onConnect) {
          setImmediate(onConnect);
          return capped(socket);
        },
        upgrade: (plain, _, onSecure) =>
          capped(startTls(plain as Socket, tlsOptions(settings))).once("secureConnect", onSecure),
      },
      logger: false,
      disableCompression: true,
      disableAutoIdle: true,
      maxLineLength: MAX_CHECK_BYTES,
      maxLiteralSize: MAX_CHECK_BYTES,
      maxResponseSize: MAX_CHECK_BYTES,
      maxResponseTokens: MOST_TOKENS,
      // Only the check's own deadline counts.
      socketTimeout: MAX_TIMEOUT_MS,
    });
    context.signal.addEventListener("abort", () => client.close());

    async function readNewestHeader(): Promise<void> {
      await client.connect();
      const { exists } = await client.mailboxOpen(mailbox, { readOnly: true });
      if (exists === 0) return;
      const newest = await client.fetchOne("*", { bodyParts: [HEADER_START] });
      if (!newest || newest.headers === undefined)
        throw new Error("it gave no header of its newest message");
    }
    await new Promise((resolve, reject) => {
      client.on("error", reject);
      readNewestHeader().then(resolve, reject);
    });
    return upWith(greeting);
  },
  reasonFor({ code = "", authenticationFailed, tlsFailed }) {
    if (/TooLarge|TooMany/.test(code)) return "too_large";
    if (tlsFailed) return "tls";
    return authenticationFailed ? "auth" : undefined;
  },
});
