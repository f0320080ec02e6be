import type { Agent, AgentContext, RedChoice } from "redoubt";

const [USER, ROOT] = [1, 2];
const SUCCEEDED = 2;

/** Ruins the user hosts that it holds, since their users' work then fails. With none to ruin, it spreads. */
export default function createAgent({ layout, random }: AgentContext<"red">): Agent<"red"> {
  const { kinds, hosts, zones, degradesToRuin } = layout;
  const { ready, outcome, footholds } = layout.fields;
  const degrades = new Uint8Array(hosts.length);
  const impacts = new Uint8Array(hosts.length);
  let last: RedChoice = [kinds.sleep, 0];

  function choose(view: Uint8Array, isKnown: Uint8Array): RedChoice {
    const targets: number[] = [];
    let harm: RedChoice | undefined;
    for (let index = 0, count = isKnown.length; index < count; index++) {
      if (isKnown[index] === 0) continue;
      const { zone, isServer } = hosts[index];
      const held = view[footholds.offset + index];
      const { isDefended, canBeImpacted } = zones[zone];
      if (held !== ROOT) degrades[index] = impacts[index] = 0;
      if (held === USER) return [kinds.escalate, index];
      if (held === 0 && (!isServer || hosts[index - 1]?.zone !== zone)) targets.push(index);
      if (held !== ROOT || !isDefended) continue;
      if (!isServer && degrades[index] < degradesToRuin) harm = [kinds.degrade, index];
      else if (canBeImpacted && impacts[index] === 0) harm ??= [kinds.impact, index];
    }
    if (harm) return harm;
    // An exploit works only from the anchor that scanned its target, so it follows its scan at once.
    const [kind, host] = last;
    if (kind === kinds.stealthScan && view[outcome.offset] === SUCCEEDED)
      return [kinds.exploit, host];
    if (targets.length === 0 || random() < 0.1) return [kinds.discover, 0];
    return [kinds.stealthScan, targets[Math.floor(random() * targets.length)]];
  }

  return {
    // An action counts only while it is idle and has a foothold, so it waits for that.
    watches: [ready],
    notice: () => true,
    act(view, mask) {
      if (view[outcome.offset] === SUCCEEDED) {
        const [kind, host] = last;
        degrades[host] += +(kind === kinds.degrade);
        impacts[host] += +(kind === kinds.impact);
      }
      if (view[ready.offset] === 1) last = choose(view, mask);
      return { action: last, wait: Infinity };
    },
  };
}
