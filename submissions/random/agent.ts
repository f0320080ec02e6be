import type { Agent, AgentContext } from "redoubt";

/** Takes a random action among those that the mask allows, and waits while it is busy. */
export default function createAgent({ layout, random }: AgentContext): Agent {
  return {
    act(_observation, mask) {
      let action: number;
      do action = Math.floor(random() * mask.length);
      while (!mask[action]);
      return { action, wait: layout.actions[action].duration - 1 };
    },
  };
}
