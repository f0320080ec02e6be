import random from "../../../../submissions/random/agent.ts";
import roundRobinV1 from "../../../../submissions/round-robin-v1/agent.ts";
import roundRobinV2 from "../../../../submissions/round-robin-v2/agent.ts";
import sleep from "../../../../submissions/sleep/agent.ts";

/** An agent that calls `choose` when it is idle, and sleeps while it is busy. */
function whenIdle(layout, choose, watch = (_observation) => {}) {
  let busyTicks = 0;
  return {
    act(observation, mask) {
      watch(observation);
      if (busyTicks-- > 0) return layout.sleep;
      const action = choose(mask) ?? layout.sleep;
      busyTicks = layout.actions[action].duration - 1;
      return action;
    },
  };
}

/** The defenders of `cyborg-figures.json`, by the names that it gives them. */
export const recordedDefenders = {
  sleep,
  random,
  "round-robin": roundRobinV1,
  "round-robin-slots": roundRobinV2,

  "remove-on-process"({ layout }) {
    const { hosts } = layout;
    const remembered = hosts.map(() => false);
    const choose = () => {
      const lowest = remembered.indexOf(true);
      if (lowest < 0) return undefined;
      remembered[lowest] = false;
      return hosts[lowest].remove;
    };
    return whenIdle(layout, choose, (observation) => {
      for (const host of hosts) if (observation[host.processAlert]) remembered[host.index] = true;
    });
  },

  "decoy-cycle"({ layout }) {
    let slot = -1;
    return whenIdle(layout, (mask) => {
      do slot = (slot + 1) % layout.hosts.length;
      while (!mask[layout.hosts[slot].deployDecoy]);
      return layout.hosts[slot].deployDecoy;
    });
  },

  "block-all"({ layout }) {
    const blocks = layout.actions.flatMap(({ kind }, index) => (kind === "block" ? index : []));
    return whenIdle(layout, () => blocks.shift());
  },
};
