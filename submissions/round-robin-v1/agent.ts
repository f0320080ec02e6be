import type { Agent, AgentContext } from "redoubt";

/** Analyses the present hosts in turn, and restores any that has a file. After team PUNCH's entry. */
export default function createAgent({ layout, actionLabels }: AgentContext): Agent {
  const hosts = layout.hosts.filter((host) => !actionLabels[host.analyse].startsWith("[Invalid]"));
  const files = layout.fields.files.offset; // from the file-info wrapper
  // A busy defender's action is ignored, but a Restore would still be paid for.
  const [analyseWait, restoreWait] = [hosts[0].analyse, hosts[0].restore].map(
    (action) => layout.actions[action].duration - 1,
  );
  let turn = hosts.length - 1;

  return {
    act(observation) {
      const foundFile = observation[files + hosts[turn].index] === 1;
      if (foundFile) return { action: hosts[turn].restore, wait: restoreWait };
      turn = (turn + 1) % hosts.length;
      return { action: hosts[turn].analyse, wait: analyseWait };
    },
  };
}
