import type { Agent, AgentContext } from "redoubt";

/** Does nothing: the score of an undefended network. */
export default function createAgent({ layout }: AgentContext): Agent {
  return { act: () => layout.sleep };
}
