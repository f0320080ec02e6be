import type { Agent, AgentContext } from "redoubt";

/**
 * Analyses every slot in turn, and restores any host that has a file. It reads only the vector, so
 * it spends as long on an absent slot as on a host. After team PUNCH's entry.
 */
export default function createAgent({ layout }: AgentContext): Agent {
  const { hosts, actions, fields } = layout;
  const files = fields.files.offset; // from the file-info wrapper
  let slot = hosts.length - 1;

  return {
    act(observation) {
      const foundFile = observation[files + slot] === 1;
      if (!foundFile) slot = (slot + 1) % hosts.length;
      const action = foundFile ? hosts[slot].restore : hosts[slot].analyse;
      return { action, wait: actions[action].duration - 1 };
    },
  };
}
