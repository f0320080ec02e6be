import type { AgentSpec, Values } from "@redoubt/sim-core";
import type { Decisions } from "../decisions.ts";

/** Turns what agents see into a network's rows. It gets their own observations and nothing else. */
export interface Encoder {
  readonly inputs: number;
  readonly choices: number;
  /** Called once for each agent in each episode, with its own arrays, which change in place. */
  perceive(agent: AgentSpec, observation: Values, mask: Uint8Array): Perception;
}

export interface Perception {
  /** Called every tick, busy or not. */
  observe?(tick: number): void;
  /** Adds the decision that the agent faces now. */
  describe(into: Decisions): void;
  /** Called with the action that was then chosen. */
  remember?(action: number): void;
}
