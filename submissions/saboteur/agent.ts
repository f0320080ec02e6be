import type { Agent, AgentContext, RedChoice } from "redoubt";

const ROOT = 2;
const SUCCEEDED = 2;

/** Ruins the user hosts that it holds, since their users' work then fails. With none to ruin, it spreads. */
export default function createAgent({ layout, random }: AgentContext<"red">): Agent<"red"> {
  const { kinds, hosts, zones, degradesToRuin } = layout;
  const { ready, outcome, footholds } = layout.fields;
  const degrades = new Uint8Array(hosts.length);
  const impacts = new Uint8Array(hosts.length);
  const last: RedChoice = [kinds.sleep, 0];
  // An action counts only while it is idle and has a foothold, so it waits for that.
  const decision = { action: last, wait: Infinity };

  function take(kind: number, host: number): void {
    last[0] = kind;
    last[1] = host;
  }

  /** It goes for users, and for each zone's first server, which leads to other zones. */
  function spread(view: Uint8Array, isKnown: Uint8Array): void {
    const targets: number[] = [];
    for (let host = isKnown.indexOf(1); host >= 0; host = isKnown.indexOf(1, host + 1)) {
      const { zone, isServer } = hosts[host];
      const isWanted = !isServer || hosts[host - 1]?.zone !== zone;
      if (isWanted && view[footholds.offset + host] === 0) targets.push(host);
    }
    if (targets.length === 0 || random() < 0.1) take(kinds.discover, 0);
    else take(kinds.stealthScan, targets[Math.floor(random() * targets.length)]);
  }

  function choose(view: Uint8Array, isKnown: Uint8Array, hasSucceeded: boolean): void {
    let toDegrade = -1;
    let toImpact = -1;
    const first = footholds.offset;
    for (let host = isKnown.indexOf(1), end = isKnown.lastIndexOf(1); host <= end; host++) {
      const held = view[first + host];
      if (held !== ROOT) {
        degrades[host] = impacts[host] = 0;
        if (held === 0) continue;
        take(kinds.escalate, host);
        return;
      }
      const { zone, isServer } = hosts[host];
      if (!zones[zone].isDefended) continue;
      if (!isServer && degrades[host] < degradesToRuin) toDegrade = host;
      else if (toImpact < 0 && zones[zone].canBeImpacted && impacts[host] === 0) toImpact = host;
    }
    if (toDegrade >= 0) take(kinds.degrade, toDegrade);
    else if (toImpact >= 0) take(kinds.impact, toImpact);
    // An exploit works only from the anchor that scanned its target, so it follows its scan at once.
    else if (hasSucceeded && last[0] === kinds.stealthScan) take(kinds.exploit, last[1]);
    else spread(view, isKnown);
  }

  return {
    watches: [ready],
    notice: () => true,
    act(view, mask) {
      const hasSucceeded = view[outcome.offset] === SUCCEEDED;
      if (hasSucceeded && last[0] === kinds.degrade) degrades[last[1]]++;
      if (hasSucceeded && last[0] === kinds.impact) impacts[last[1]]++;
      if (view[ready.offset] === 1) choose(view, mask, hasSucceeded);
      return decision;
    },
  };
}
