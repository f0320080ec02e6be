import { lookup } from "node:dns/promises";
import { BlockList, isIP } from "node:net";
import { fieldError, InputError } from "@redoubt/sim-core";
import type { GameConfig } from "./config.ts";
import type { Target } from "./target-file.ts";

export const LOOPBACK = ["127.0.0.0/8", "::1/128"];

/** A game whose every target has an address on the allow-list. Only such a game can be checked. */
export interface PinnedGame extends GameConfig {
  targets: (Target & { address: string })[];
}

export type Resolve = (host: string) => Promise<string[]>;

const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");

export function allowList(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [, address = "", bits] = /^([^/]+)(?:\/(\d+))?$/.exec(range.trim()) ?? [];
    try {
      if (bits === undefined) list.addAddress(address, familyOf(address));
      else list.addSubnet(address, Number(bits), familyOf(address));
    } catch {
      throw new InputError(`${JSON.stringify(range)} is not a range; write it as "192.0.2.0/24"`);
    }
  }
  return list;
}

/** IPv4 first, where a service is likeliest to listen. */
const resolveBySystem: Resolve = async (host) =>
  (await lookup(host, { all: true }))
    .sort((a, b) => a.family - b.family)
    .map(({ address }) => address);

/**
 * Resolves each name once, since players may control DNS, and refuses a target outside `allow`. The
 * names of `earlier` targets keep their addresses.
 */
export async function pinGame(
  game: GameConfig,
  {
    resolve = resolveBySystem,
    earlier = [],
  }: { resolve?: Resolve; earlier?: PinnedGame["targets"] } = {},
): Promise<PinnedGame> {
  const known = new Map(earlier.map(({ host, address }) => [host, [address]]));
  const targets = [];
  for (const target of game.targets) {
    const { host, path } = target;
    const addresses = isIP(host)
      ? [host]
      : (known.get(host) ?? (await resolve(host).catch(() => [])));
    known.set(host, addresses);
    if (addresses.length === 0)
      throw fieldError(path, "host", `${host} has no address; correct it, or give an IP address`);
    const address = addresses.find((each) => game.allow.check(each, familyOf(each)));
    if (address === undefined) {
      const place = isIP(host) ? host : `${host}, at ${addresses[0]},`;
      const fix = `if it is yours to check, add its range to "allow" in ${game.path}`;
      throw fieldError(path, "host", `${place} is outside the allow-list; ${fix}`);
    }
    targets.push({ ...target, address });
  }
  return { ...game, targets };
}
