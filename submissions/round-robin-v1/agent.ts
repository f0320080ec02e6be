import type { Agent, AgentContext } from "redoubt";

/** Analyses the present hosts in turn, and restores any that has a file. After team PUNCH's entry. */
export default function createAgent({ layout, actionLabels }: AgentContext): Agent {
  const hosts = layout.hosts.filter((host) => !actionLabels[host.analyse].startsWith("[Invalid]"));
  const files = layout.fields.files.offset; // from the file-info wrapper
  let turn = hosts.length - 1;
  let busyTicks = 0;

  return {
    act(observation) {
      // A busy defender's action is ignored, but a Restore would still be paid for.
      if (busyTicks-- > 0) return layout.sleep;
      const foundFile = observation[files + hosts[turn].index] === 1;
      if (!foundFile) turn = (turn + 1) % hosts.length;
      const action = foundFile ? hosts[turn].restore : hosts[turn].analyse;
      busyTicks = layout.actions[action].duration - 1;
      return action;
    },
  };
}
