import type { Rules } from "../scenario/compile.ts";

/** The zones whose routers traffic passes: the shortest chain of zones that know one another. */
export function routeBetween({ zones }: Rules, from: number, to: number): number[] {
  const routes = new Map([[from, [from]]]);
  for (const [zone, route] of routes) {
    if (zone === to) return route;
    for (const next of zones[zone].knows) if (!routes.has(next)) routes.set(next, [...route, next]);
  }
  return [from, to];
}
