import type { Layout } from "@redoubt/arena-enterprise";
import { type Appendix, appendObservation as append, type Wrapper } from "@redoubt/sim-core";

export {
  type ActionLayout,
  type HostLayout,
  type Layout,
  RedAction,
  type RedMove,
  type RedPlayer,
  type RedSetup,
  type RedStrategy,
  type RedTarget,
  type View,
} from "@redoubt/arena-enterprise";
export {
  type AgentBuffers,
  type AgentSpec,
  type Appendix,
  type Batch,
  type Decision,
  type Environment,
  type EnvironmentSpec,
  type Field,
  InputError,
  type Random,
  type ScenarioReference,
  type Seed,
  type TimeStep,
  type Wrapper,
} from "@redoubt/sim-core";
export { createBatch, createEnvironment, type GameOptions } from "./environments.ts";
export { type Agent, type AgentContext, type Played, type PlayOptions, play } from "./play.ts";

/** A wrapper that adds a field of your own to the end of every observation. */
export const appendObservation: (appendix: Appendix<Layout, Uint8Array>) => Wrapper = append;
