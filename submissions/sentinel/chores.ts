import type { HostLayout, Layout } from "redoubt";

/** How fast the wish to Analyse a host grows, for each tick since the last time. */
const WORRY = { server: 0.03, user: 0.12, beforeFirstContact: 3, afterExploit: 2.5 };
/** How long a host is watched after a Remove, which may have come too late. */
const WATCH_TICKS = 70;
/** The wish for a host's first decoy, which makes every scan of it raise an alert, and for more. */
const DECOY_WISHES = [15, 10, 8, 6, 0];
/** By then, scans have crossed between a defender's own zones, and a block makes those worthless. */
const TICK_TO_BLOCK = 80;

/** What a defender does with its spare ticks. */
export function createChores(layout: Layout, hosts: readonly HostLayout[]) {
  // By a host's place in `hosts`.
  const analysedAt = new Int32Array(hosts.length);
  const watchedUntil = new Int32Array(hosts.length);
  const decoys = new Int32Array(hosts.length);
  const isServer = Uint8Array.from(hosts, (host) => +host.isServer);
  // Users never cross between the zones of one defender, so these cost nothing.
  const blocks = layout.actions.flatMap(({ kind, target }, action) =>
    kind === "block" && target !== null && layout.zones.includes(target) ? action : [],
  );

  return {
    next(tick: number, hasMetAttacker: boolean): number {
      if (tick >= TICK_TO_BLOCK && blocks.length > 0) return blocks.pop() as number;
      // Attackers first come in by phishing, which only users fall for.
      const userWorry = hasMetAttacker ? WORRY.user : WORRY.beforeFirstContact;
      let chosen = -1;
      let isDecoy = false;
      let strongest = 0;
      for (let place = 0; place < isServer.length; place++) {
        const usualWorry = isServer[place] ? WORRY.server : userWorry;
        const worry = tick < watchedUntil[place] ? WORRY.afterExploit : usualWorry;
        const toAnalyse = (tick - analysedAt[place]) * worry;
        const toDeploy = DECOY_WISHES[decoys[place]];
        if (toAnalyse <= strongest && toDeploy <= strongest) continue;
        isDecoy = toDeploy > toAnalyse;
        strongest = isDecoy ? toDeploy : toAnalyse;
        chosen = place;
      }
      if (chosen < 0) return layout.sleep;
      if (isDecoy) decoys[chosen]++;
      else analysedAt[chosen] = tick;
      return isDecoy ? hosts[chosen].deployDecoy : hosts[chosen].analyse;
    },

    watch(host: HostLayout, tick: number): void {
      // A server is never phished, so one look after the Remove settles it.
      watchedUntil[hosts.indexOf(host)] = tick + (host.isServer ? 6 : WATCH_TICKS);
    },

    forget(host: HostLayout, tick: number): void {
      const place = hosts.indexOf(host);
      analysedAt[place] = tick;
      watchedUntil[place] = decoys[place] = 0;
    },
  };
}
