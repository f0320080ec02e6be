import { Resolver } from "node:dns/promises";
import { isIPv6, SocketAddress } from "node:net";
import type { Reason } from "@redoubt/sim-core";
import { oneOf } from "@redoubt/sim-core";
import * as Type from "typebox";
import { Down } from "../checks/down.ts";
import { authorityOf } from "../game/notation.ts";
import { line, MAX_TIMEOUT_MS } from "../game/settings.ts";
import { builtIn, unclaimed, upWith } from "./built-in.ts";
import { decode } from "./decode.ts";

const FIRST_RESEND_MILLISECONDS = 200;
const LONGEST_RESEND_MILLISECONDS = 1000;

/** For each type, a text for each record of the answer. */
const QUERIES = {
  A: (resolver, name) => resolver.resolve4(name),
  AAAA: (resolver, name) => resolver.resolve6(name),
  CNAME: (resolver, name) => resolver.resolveCname(name),
  MX: async (resolver, name) => (await resolver.resolveMx(name)).map(({ exchange }) => exchange),
  NS: (resolver, name) => resolver.resolveNs(name),
  PTR: (resolver, name) => resolver.resolvePtr(name),
  SOA: async (resolver, name) => [(await resolver.resolveSoa(name)).nsname],
  SRV: async (resolver, name) => (await resolver.resolveSrv(name)).map((record) => record.name),
  TXT: async (resolver, name) =>
    (await resolver.resolveTxt(name))
      // Node gives each byte as one character.
      .map((parts) => decode(Buffer.from(parts.join(""), "latin1"))),
} satisfies Record<string, (resolver: Resolver, name: string) => Promise<string[]>>;

const REASONS: Record<string, Reason> = {
  ECONNREFUSED: "refused",
  EREFUSED: "refused",
  ENOTFOUND: "mismatch",
  ENODATA: "mismatch",
};

const domainName = Type.String({
  pattern: "^[^\\s/:@]{1,254}$",
  description: "give a domain name, such as www.example.org",
});

/** One spelling for a name or an address. */
const canonical = (record: string) =>
  isIPv6(record)
    ? new SocketAddress({ address: record, family: "ipv6" }).address
    : record.toLowerCase().replace(/\.$/, "");

/** A packet can be lost, so this asks again and again. The first answer to any of them counts. */
async function untilAnswered(ask: () => Promise<string[]>, signal: AbortSignal): Promise<string[]> {
  const { promise, resolve, reject } = Promise.withResolvers<string[]>();
  let timer: NodeJS.Timeout | undefined;
  function send(wait: number): void {
    if (signal.aborted) return;
    ask().then(resolve, (error) => error.code === "ETIMEOUT" || reject(error));
    timer = setTimeout(send, wait, Math.min(2 * wait, LONGEST_RESEND_MILLISECONDS));
  }
  send(FIRST_RESEND_MILLISECONDS);
  return promise.finally(() => clearTimeout(timer));
}

export const dns = builtIn({
  name: "dns",
  fields: {
    name: domainName,
    type: Type.Optional(oneOf(Object.keys(QUERIES) as (keyof typeof QUERIES)[])),
    expect: Type.Optional(line),
    owner_name: Type.Optional(domainName),
  },
  complete: (given) => ({ port: 53, type: "A" as const, ...given }),
  async probe({ port, name, type, expect, owner_name }, { address, signal, atDeadline }) {
    // A stub resolver with one server: it follows no referral.
    const resolver = new Resolver({ tries: 1, timeout: MAX_TIMEOUT_MS });
    resolver.setServers([authorityOf({ host: address, port })]);
    signal.addEventListener("abort", () => resolver.cancel());

    const records = await untilAnswered(() => QUERIES[type](resolver, name), signal);
    const isExpected = (record: string) =>
      expect === undefined ||
      (type === "TXT" ? record.includes(expect) : canonical(record) === canonical(expect));
    if (!records.some(isExpected))
      throw new Down("mismatch", `"expect" is not in: ${records.join(", ")}`);
    if (owner_name === undefined) return upWith("");
    atDeadline(() => unclaimed('the query for "owner_name" was not answered in time'));
    return untilAnswered(() => QUERIES.TXT(resolver, owner_name), signal).then(
      (claims) => upWith(claims.join("\n")),
      ({ code }) =>
        REASONS[code] === "mismatch"
          ? upWith("")
          : unclaimed(`the query for "owner_name" failed with ${code}`),
    );
  },
  reasonFor: ({ code = "" }) => REASONS[code],
});
