import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { messageOf, type Verdict } from "@redoubt/sim-core";
import ssh2, {
  type Algorithms,
  type Client,
  type ParsedKey,
  type ServerHostKeyAlgorithm,
} from "ssh2";
import * as Type from "typebox";
import { Down } from "../checks/down.ts";
import { checkNeeds, line, readSettingFile, SettingError } from "../game/settings.ts";
import { builtIn, unclaimed, upWith } from "./built-in.ts";
import { decode } from "./decode.ts";
import { checkGreetingSize, peekGreeting } from "./greeting.ts";
import { skipPrimeTests } from "./group-exchange.ts";

/** Exercises use old machines on purpose, so all that the client knows follows its usual choices. */
const ALL = { append: [/./] };
const ALGORITHMS = {
  kex: ALL,
  cipher: ALL,
  hmac: ALL,
  serverHostKey: ALL,
  // Compression would get round the byte cap.
  compress: ["none"],
} as unknown as Algorithms;

function readPrivateKey(folder: string, name: string): string {
  const text = readSettingFile("key_file", folder, name);
  const key = ssh2.utils.parseKey(text);
  if (key instanceof Error || !key?.isPrivateKey())
    throw new SettingError(
      "key_file",
      "holds no usable key; give a private key without a passphrase",
    );
  return text;
}

function parseHostKey(text: string): ParsedKey {
  const key = ssh2.utils.parseKey(text.trim());
  if (key instanceof Error || !key)
    throw new SettingError(
      "host_key",
      'is no public key; give the line of a .pub file, such as "ssh-ed25519 AAAA…"',
    );
  return key;
}

/** A server has several keys, and must be asked for the one that we know. */
const algorithmsFor = ({ type }: ParsedKey) =>
  (type === "ssh-rsa"
    ? ["rsa-sha2-512", "rsa-sha2-256", type]
    : [type]) as ServerHostKeyAlgorithm[];

/** The login worked, so a file that cannot be read only leaves the service unowned. */
async function readOwnerFile(client: Client, path: string): Promise<Verdict> {
  let obstacle = '"owner_file" needs SFTP, which the server does not offer';
  try {
    const sftp = await promisify(client.sftp).call(client);
    obstacle = '"owner_file" cannot be read';
    // As a stream, since `readFile` allocates whatever size the server declares.
    const bytes = await new Promise<Buffer>((resolve, reject) => {
      sftp.on("error", reject);
      // The stream can fail a second time, as it closes.
      buffer(sftp.createReadStream(path).on("error", reject)).then(resolve, reject);
    });
    return upWith(decode(bytes));
  } catch (error) {
    return unclaimed(`${obstacle}: ${messageOf(error)}`);
  }
}

export const ssh = builtIn({
  name: "ssh",
  fields: {
    username: Type.Optional(line),
    password: Type.Optional(line),
    key_file: Type.Optional(Type.String()),
    host_key: Type.Optional(Type.String()),
    owner_file: Type.Optional(line),
  },
  complete(given, folder) {
    checkNeeds(given, "password", "username");
    checkNeeds(given, "key_file", "username");
    checkNeeds(given, "owner_file", "password", "key_file");
    const { port = 22, username = "scorer", password, key_file, host_key, owner_file } = given;
    return {
      ...{ port, username, password, ownerFile: owner_file },
      privateKey: key_file === undefined ? undefined : readPrivateKey(folder, key_file),
      hostKey: host_key === undefined ? undefined : parseHostKey(host_key),
    };
  },
  async probe({ port, username, password, privateKey, hostKey, ownerFile }, context) {
    const socket = await context.connect(port);
    await peekGreeting(socket, /^SSH-[^\n]*\n/m);
    const needsLogin = (password ?? privateKey) !== undefined;
    const client = new ssh2.Client();
    let banner = "";
    let hasExchangedKeys = false;

    return new Promise<Verdict>((resolve, reject) => {
      // Without an account, being turned away is how the check ends: the banner has come by then.
      const end = (error: Error) =>
        hasExchangedKeys && !needsLogin ? resolve(upWith(banner)) : reject(error);
      client
        .on("error", end)
        .on("close", () => end(new Error("it hung up")))
        .on("handshake", () => {
          hasExchangedKeys = true;
          if (!needsLogin) context.atDeadline(() => upWith(banner));
        })
        .on("banner", (text) => {
          banner += text;
          try {
            checkGreetingSize(Buffer.byteLength(banner));
          } catch (error) {
            reject(error);
          }
        })
        .on("keyboard-interactive", (_name, _instructions, _language, prompts, answer) =>
          answer(prompts.slice(0, 1).map(() => password ?? "")),
        )
        .on("ready", () => {
          if (ownerFile === undefined) return resolve(upWith(banner));
          context.atDeadline(() => unclaimed('"owner_file" did not come over SFTP in time'));
          resolve(readOwnerFile(client, ownerFile));
        })
        .connect({
          ...{ sock: socket, username, password, privateKey },
          tryKeyboard: password !== undefined,
          readyTimeout: 0,
          algorithms: hostKey
            ? { ...ALGORITHMS, serverHostKey: algorithmsFor(hostKey) }
            : ALGORITHMS,
          hostVerifier(key: Buffer) {
            if (hostKey === undefined || hostKey.getPublicSSH().equals(key)) return true;
            reject(new Down("tls", 'its key is not "host_key"'));
            return false;
          },
        });
      skipPrimeTests(client);
    });
  },
  reasonFor: ({ level }) => (level === "client-authentication" ? "auth" : undefined),
});
