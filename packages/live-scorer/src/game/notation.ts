// Times and addresses as a game file spells them.

import { isIP, isIPv6 } from "node:net";
import { InputError } from "@redoubt/sim-core";

const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d:?\d\d)$/i;
/** The last label is no number, since a resolver would read "010.0.0.1" as octal. */
const HOST_NAME = /^(?=.{1,253}$)([\w-]{1,63}\.)*(?!(\d+|0x[\da-f]*)\.?$)[\w-]{1,63}\.?$/i;

export const isoTime = (time: number) => new Date(time).toISOString();

/** A time without a zone is refused: the organiser's and the machine's often differ. */
export function parseTime(text: string): number {
  const [, date, clock, zone = ""] = TIME.exec(text.trim()) ?? [];
  const time = Date.parse(`${date}T${clock}${/^[+-]/.test(zone) ? zone : "Z"}`);
  // Date.parse takes 30 February for a day in March.
  if (Number.isNaN(time) || !isoTime(Date.parse(date)).startsWith(date)) {
    throw new InputError(
      `${JSON.stringify(text.slice(0, 40))} is not a date and time with a zone; write it as "2030-03-01T09:00:00Z" or "2030-03-01T10:00:00+01:00"`,
    );
  }
  return time;
}

/** The message does not quote the text, since a URL may hold a password. */
export function parseHost(text: string): string {
  const host = text.trim().replace(/^\[(.*)\]$/, "$1");
  if ((isIP(host) && !host.includes("%")) || HOST_NAME.test(host)) return host;
  throw new InputError("must be a host name or an IP address, with no scheme, port or path");
}

export interface Endpoint {
  host: string;
  port: number;
}

export function parseEndpoint(text: string): Endpoint {
  const [, host, port] = /^(\[.+\]|[^:]+):(\d{1,5})$/.exec(text.trim()) ?? [];
  if (host === undefined || Number(port) > 65_535)
    throw new InputError('must be an address and a port, such as "127.0.0.1:8080" or "[::1]:8080"');
  return { host: parseHost(host), port: Number(port) };
}

export const authorityOf = ({ host, port }: Endpoint) =>
  `${isIPv6(host) ? `[${host}]` : host}:${port}`;
