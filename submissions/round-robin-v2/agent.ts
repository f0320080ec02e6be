import type { Agent, AgentContext } from "redoubt";

/**
 * Analyses every slot in turn, and restores any host that has a file. It reads only the vector, so
 * it spends as long on an absent slot as on a host. After team PUNCH's entry.
 */
export default function createAgent({ layout }: AgentContext): Agent {
  // Copied, since a frozen list is slow to read.
  const hosts = [...layout.hosts];
  const files = layout.fields.files.offset; // from the file-info wrapper
  const [analyseWait, restoreWait] = [hosts[0].analyse, hosts[0].restore].map(
    (action) => layout.actions[action].duration - 1,
  );
  let slot = hosts.length - 1;

  return {
    act(observation) {
      if (observation[files + slot] === 1)
        return { action: hosts[slot].restore, wait: restoreWait };
      slot = (slot + 1) % hosts.length;
      return { action: hosts[slot].analyse, wait: analyseWait };
    },
  };
}
