import { constants, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { isIP, type Socket } from "node:net";
import { type ConnectionOptions, connect } from "node:tls";
import type { Context } from "@redoubt/sim-core";
import { oneOf } from "@redoubt/sim-core";
import * as Type from "typebox";
import { readSettingFile, SettingError } from "../game/settings.ts";
import { downAs } from "./built-in.ts";

const MODES = ["none", "starttls", "implicit"] as const;

export const CA_FIELD = { ca_file: Type.Optional(Type.String()) };
export const TLS_FIELDS = { tls: Type.Optional(oneOf(MODES)), ...CA_FIELD };

export interface Transport {
  port: number;
  tls: (typeof MODES)[number];
  /** The certificates to trust. Without them, any is accepted. */
  ca?: string;
}

export function transportOf(
  { port, tls = "none", ca_file }: Partial<Transport> & { ca_file?: string },
  folder: string,
  usualPorts: { plain: number; implicit: number },
): Transport {
  const transport = { port: port ?? usualPorts[tls === "implicit" ? tls : "plain"], tls };
  if (ca_file === undefined) return transport;
  if (tls === "none")
    throw new SettingError("ca_file", 'needs TLS; set "tls" to "starttls" or "implicit"');
  const ca = readSettingFile("ca_file", folder, ca_file);
  try {
    new X509Certificate(ca);
  } catch {
    throw new SettingError("ca_file", "holds no certificate; give a file in PEM format");
  }
  return { ...transport, ca };
}

/** Exercises use old machines on purpose, so anything that OpenSSL can still speak will do. */
export function tlsOptions(settings: {
  host: string;
  ca?: string;
  avoidsDh?: boolean;
}): ConnectionOptions {
  const { host, ca, avoidsDh } = settings;
  return {
    host,
    servername: isIP(host) ? undefined : host,
    ca,
    rejectUnauthorized: ca !== undefined,
    minVersion: "TLSv1",
    ciphers: `ALL:${ca === undefined ? "" : "!aNULL:"}${avoidsDh ? "!kDHE:" : ""}@SECLEVEL=0`,
    secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT,
  };
}

/** An error must not end the process while no client is listening yet. */
export const startTls = (socket: Socket, options: ConnectionOptions) =>
  connect({ ...options, socket }).on("error", () => {});

/** Connects, and with implicit TLS completes the handshake too. */
export async function open(
  settings: Transport & { host: string },
  context: Context,
): Promise<Socket> {
  const socket = await context.connect(settings.port);
  if (settings.tls !== "implicit") return socket;
  const secure = startTls(socket, tlsOptions(settings));
  await once(secure, "secureConnect", { signal: context.signal }).catch(downAs("tls"));
  return secure;
}
