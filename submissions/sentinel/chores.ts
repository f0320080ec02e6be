import type { HostLayout, Layout } from "redoubt";

/** How fast the wish to Analyse a host grows, for each tick since the last time. */
const WORRY = { server: 0.03, user: 0.12, beforeFirstContact: 3, afterExploit: 2.5 };
/** How long a host is watched after a Remove, which may have come too late. */
const WATCH_TICKS = 70;
/** The wish for a host's first decoy, which makes every scan of it raise an alert, and for more. */
const DECOY_WISHES = [15, 10, 8, 6];
/** By then, scans have crossed between a defender's own zones, and a block makes those worthless. */
const TICK_TO_BLOCK = 80;

/** What a defender does with its spare ticks. */
export function createChores(layout: Layout, hosts: readonly HostLayout[]) {
  const analysedAt = new Int32Array(layout.hosts.length);
  const watchedUntil = new Int32Array(layout.hosts.length);
  const decoys = new Int32Array(layout.hosts.length);
  // Users never cross between the zones of one defender, so these cost nothing.
  const blocks = layout.actions.flatMap(({ kind, target }, action) =>
    kind === "block" && target !== null && layout.zones.includes(target) ? action : [],
  );

  function worryAbout({ index, isServer }: HostLayout, tick: number, hasMetAttacker: boolean) {
    if (tick < watchedUntil[index]) return WORRY.afterExploit;
    if (isServer) return WORRY.server;
    // Attackers first come in by phishing, which only users fall for.
    return hasMetAttacker ? WORRY.user : WORRY.beforeFirstContact;
  }

  return {
    next(tick: number, hasMetAttacker: boolean): number {
      if (tick >= TICK_TO_BLOCK && blocks.length > 0) return blocks.pop() as number;
      let chosen: HostLayout | undefined;
      let isDecoy = false;
      let strongest = 0;
      for (const host of hosts) {
        const toAnalyse = (tick - analysedAt[host.index]) * worryAbout(host, tick, hasMetAttacker);
        const toDeploy =
          decoys[host.index] < DECOY_WISHES.length ? DECOY_WISHES[decoys[host.index]] : 0;
        if (Math.max(toAnalyse, toDeploy) <= strongest) continue;
        strongest = Math.max(toAnalyse, toDeploy);
        chosen = host;
        isDecoy = toDeploy > toAnalyse;
      }
      if (chosen === undefined) return layout.sleep;
      if (isDecoy) decoys[chosen.index]++;
      else analysedAt[chosen.index] = tick;
      return isDecoy ? chosen.deployDecoy : chosen.analyse;
    },

    watch({ index, isServer }: HostLayout, tick: number): void {
      // A server is never phished, so one look after the Remove settles it.
      watchedUntil[index] = tick + (isServer ? 6 : WATCH_TICKS);
    },

    forget({ index }: HostLayout, tick: number): void {
      analysedAt[index] = tick;
      watchedUntil[index] = decoys[index] = 0;
    },
  };
}
