import type { AgentSpec, Random, Values } from "@redoubt/sim-core";
import type { Decisions } from "../decisions.ts";

/** Turns what agents see into a network's rows. It gets their own observations and nothing else. */
export interface Encoder {
  readonly inputs: number;
  /** If a table can be kept: how many of the first features, all whole numbers, make its state. */
  readonly stateInputs?: number;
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
  /** For multi-discrete actions: the parts that the chosen one stands for. */
  perform?(action: number, random: Random): readonly number[];
}

/** 1 for nothing, a half at `half`, and then towards 0. */
export const fading = (amount: number, half: number) => half / (half + amount);
export const growing = (amount: number, half: number) => amount / (half + amount);
