import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { TLSSocket } from "node:tls";
import { Client, type FTPContext, FTPError } from "basic-ftp";
import { parseEpsvResponse, parsePasvResponse } from "basic-ftp/dist/transfer.js";
import * as Type from "typebox";
import { MAX_CHECK_BYTES } from "../checks/connections.ts";
import { Down } from "../checks/down.ts";
import { checkNeeds, line } from "../game/settings.ts";
import { builtIn, downAs, textVerdict, upWith } from "./built-in.ts";
import { decode } from "./decode.ts";
import { LAST_REPLY_LINE, peekGreeting } from "./greeting.ts";
import { open, startTls, TLS_FIELDS, tlsOptions, transportOf } from "./tls.ts";

/** Only the port of a passive reply is read: the address is always the pinned one. */
async function askForPort(ftp: FTPContext) {
  try {
    const response = await ftp.request("EPSV");
    return { response, port: parseEpsvResponse(response.message) };
  } catch (error) {
    if (!(error instanceof FTPError)) throw error;
    const response = await ftp.request("PASV");
    return { response, port: parsePasvResponse(response.message).port };
  }
}

async function download(client: Client, file: string): Promise<string> {
  const contents = new PassThrough();
  const [bytes] = await Promise.all([buffer(contents), client.downloadTo(contents, file)]);
  return decode(bytes);
}

export const ftp = builtIn({
  name: "ftp",
  fields: {
    username: Type.Optional(line),
    password: Type.Optional(line),
    file: Type.Optional(line),
    text: Type.Optional(Type.String()),
    ...TLS_FIELDS,
  },
  complete(given, folder) {
    checkNeeds(given, "text", "file");
    return { ...given, ...transportOf(given, folder, { plain: 21, implicit: 990 }) };
  },
  async probe(settings, context) {
    const socket = await open(settings, context);
    const greeting = await peekGreeting(socket, LAST_REPLY_LINE);
    // With no time-out of its own, only the check's deadline counts.
    const client = new Client(0, { maxListingBytes: MAX_CHECK_BYTES });
    context.signal.addEventListener("abort", () => client.close());
    // That a listing arrives is enough, in whatever format.
    client.parseList = () => [];
    client.prepareTransfer = async (control) => {
      const { response, port } = await askForPort(control);
      const data = await context.connect(port);
      // Servers insist that the data connection resumes the control connection's session.
      control.dataSocket =
        control.socket instanceof TLSSocket
          ? startTls(data, {
              ...tlsOptions(settings),
              session: control.tlsSessionStore ?? control.socket.getSession(),
            })
          : data;
      return response;
    };

    client.ftp.socket = socket.resume();
    // An empty command sends nothing, and waits for the greeting.
    await client.ftp.request("");
    if (settings.tls === "starttls") await client.useTLS(tlsOptions(settings)).catch(downAs("tls"));
    await client.login(settings.username, settings.password).catch((error) => {
      throw error instanceof FTPError ? new Down("auth", error.message) : error;
    });
    await client.useDefaultSettings();
    if (settings.file === undefined) await client.list();
    else {
      const verdict = textVerdict(await download(client, settings.file), settings.text);
      if (!verdict.up) return verdict;
    }
    return upWith(greeting);
  },
  reasonFor: ({ message }) => (/exceeded maximum/.test(message) ? "too_large" : undefined),
});
