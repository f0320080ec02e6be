import { type Agent, type AgentContext, createSampler } from "redoubt/attacker";

/** CyberBattleSim's random agent. */
export default function createAgent(context: AgentContext): Agent {
  return { act: createSampler(context) };
}
