import type { Agent, AgentContext, HostLayout } from "redoubt";
import { createChores } from "./chores.ts";
import { createEvidence } from "./evidence.ts";

/** An anchor is worth a Restore once it has scanned this share of the hosts. */
const DANGEROUS_SHARE = 0.3;
/** Later than this, too few exploits are left to repay that Restore. */
const LAST_TICK_TO_HUNT = 420;

/**
 * Removes each exploit before it can be escalated, which is free, and restores only what it must,
 * with one exception. An attacker can exploit a host only from the anchor that scanned it, and never
 * scans it twice. Restoring a busy anchor therefore makes all the hosts that it scanned safe.
 */
export default function createAgent(context: AgentContext): Agent {
  const { layout, actionLabels } = context;
  const hosts = layout.hosts.filter((host) => !actionLabels[host.analyse].startsWith("[Invalid]"));
  const evidence = createEvidence(layout, hosts);
  const chores = createChores(layout, hosts);
  const { alertedAt, isLost, reach } = evidence;
  const dangerousReach = Math.max(2, DANGEROUS_SHARE * hosts.length);
  /** When it next chooses. */
  let tick = 0;
  let restoring: HostLayout | undefined;
  /** Until something is noticed, the search for a host to act on need not be made again. */
  let isCalm = true;

  function choose(): number {
    if (isCalm) return chores.next(tick, evidence.hasMetAttacker());
    let alerted: HostLayout | undefined;
    for (const host of hosts) {
      if (alertedAt[host.index] > (alerted ? alertedAt[alerted.index] : 0)) alerted = host;
    }
    if (alerted) {
      alertedAt[alerted.index] = 0;
      chores.watch(alerted, tick);
      return alerted.remove;
    }

    const limit = tick <= LAST_TICK_TO_HUNT ? dangerousReach : Infinity;
    restoring =
      hosts.find(({ index }) => isLost[index]) ?? hosts.find(({ index }) => reach[index] >= limit);
    isCalm = restoring === undefined;
    return restoring?.restore ?? chores.next(tick, evidence.hasMetAttacker());
  }

  function finishRestore(): void {
    if (restoring === undefined) return;
    evidence.forget(restoring.index);
    chores.forget(restoring, tick);
    restoring = undefined;
  }

  return {
    watches: evidence.fields,
    notice(cells, now) {
      if (now === tick) finishRestore();
      evidence.read(cells, now);
      isCalm = false;
      return false;
    },
    act() {
      finishRestore();
      const action = choose();
      const { duration } = layout.actions[action];
      tick += duration;
      return { action, wait: duration - 1 };
    },
  };
}
