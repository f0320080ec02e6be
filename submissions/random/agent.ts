import type { Agent, AgentContext } from "redoubt";

/** Takes a random action among those that the mask allows, and sleeps while it is busy. */
export default function createAgent({ layout, random }: AgentContext): Agent {
  let busyTicks = 0;
  return {
    act(_observation, mask) {
      if (busyTicks-- > 0) return layout.sleep;
      let action: number;
      do action = Math.floor(random() * mask.length);
      while (!mask[action]);
      busyTicks = layout.actions[action].duration - 1;
      return action;
    },
  };
}
