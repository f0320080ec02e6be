import type { Reason } from "@redoubt/sim-core";
import SMTPConnection from "nodemailer/lib/smtp-connection";
import * as Type from "typebox";
import { MAX_CHECK_BYTES } from "../checks/connections.ts";
import { Down } from "../checks/down.ts";
import { checkNeeds, line, MAX_TIMEOUT_MS } from "../game/settings.ts";
import { builtIn, upWith } from "./built-in.ts";
import { LAST_REPLY_LINE, peekGreeting } from "./greeting.ts";
import { lineCap } from "./line-cap.ts";
import { open, TLS_FIELDS, tlsOptions, transportOf } from "./tls.ts";

const REASONS: Record<string, Reason> = { EAUTH: "auth", ETLS: "tls" };

const mailAddress = Type.String({
  pattern: "^[^\\s<>]{1,254}$",
  description: "give a bare address, such as scorer@example.org",
});

const messageOf = (from: string, to: string) =>
  [
    `From: ${from}`,
    `To: ${to}`,
    `Date: ${new Date().toUTCString()}`,
    "Subject: Service check",
    "",
    "This mail checks the service.",
    "",
  ].join("\r\n");

/** Inside the client, since after STARTTLS it reads from a socket of its own. */
function limitLines(client: SMTPConnection): void {
  const reader = client as unknown as { _onData(chunk: Buffer): void };
  const read = reader._onData.bind(client);
  const count = lineCap();
  reader._onData = (chunk) => {
    const excess = count(chunk);
    if (excess) client.emit("error", excess);
    else read(chunk);
  };
}

export const smtp = builtIn({
  name: "smtp",
  fields: {
    from: mailAddress,
    to: mailAddress,
    username: Type.Optional(line),
    password: Type.Optional(line),
    ...TLS_FIELDS,
  },
  complete(given, folder) {
    checkNeeds(given, "username", "password");
    checkNeeds(given, "password", "username");
    return { ...given, ...transportOf(given, folder, { plain: 25, implicit: 465 }) };
  },
  async probe(settings, context) {
    const { from, to, username, password, tls } = settings;
    const socket = await open(settings, context);
    const greeting = await peekGreeting(socket, LAST_REPLY_LINE);
    const client = new SMTPConnection({
      connection: socket,
      host: settings.host,
      // The default is this machine's name, which is none of the players' business.
      name: "scorer.invalid",
      secure: tls === "implicit",
      secured: tls === "implicit",
      requireTLS: tls === "starttls",
      ignoreTLS: tls === "none",
      tls: tlsOptions(settings),
      maxResponseSize: MAX_CHECK_BYTES,
      // Only the check's own deadline counts.
      connectionTimeout: MAX_TIMEOUT_MS,
      greetingTimeout: MAX_TIMEOUT_MS,
    });
    limitLines(client);
    context.signal.addEventListener("abort", () => client.close());
    const step = (begin: (done: (error?: Error | null) => void) => void) =>
      new Promise<void>((resolve, reject) => {
        client
          .on("error", (error) => reject(client.upgrading ? new Down("tls", error.message) : error))
          .on("end", () => setImmediate(reject, new Error("it hung up")));
        begin((error) => (error ? reject(error) : resolve()));
      });

    await step((done) => client.connect(done));
    if (username !== undefined)
      await step((done) => client.login({ user: username, pass: password }, done));
    await step((done) => client.send({ from, to: [to] }, messageOf(from, to), done));
    const answer = String(client.lastServerResponse);
    if (!answer.startsWith("250")) throw new Error(`it answered the message with ${answer}`);
    client.quit();
    return upWith(greeting);
  },
  reasonFor: ({ code = "", message }) =>
    /exceeds maximum/.test(message) ? "too_large" : REASONS[code],
});
