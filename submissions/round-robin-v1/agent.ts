import type { Agent, AgentContext } from "redoubt";

/** Analyses the present hosts in turn, and restores any that has a file. After team PUNCH's entry. */
export default function createAgent({ layout, actionLabels }: AgentContext): Agent {
  const hosts = layout.hosts.filter((host) => !actionLabels[host.analyse].startsWith("[Invalid]"));
  const files = layout.fields.files.offset; // from the file-info wrapper
  let turn = hosts.length - 1;

  return {
    act(observation) {
      const foundFile = observation[files + hosts[turn].index] === 1;
      if (!foundFile) turn = (turn + 1) % hosts.length;
      const action = foundFile ? hosts[turn].restore : hosts[turn].analyse;
      // A busy defender's action is ignored, but a Restore would still be paid for.
      return { action, wait: layout.actions[action].duration - 1 };
    },
  };
}
