import type { Layout, View } from "@redoubt/arena-enterprise";
import {
  type Wrapper as AnyWrapper,
  type Appendix,
  appendObservation as append,
} from "@redoubt/sim-core";

export type { Defender, DefenderLayout, Machines } from "@redoubt/arena-attack-graph";
export type { Coverage, CoverageGym, GymStep, RawStep } from "@redoubt/arena-coverage";
export {
  type ActionLayout,
  type HostEvent,
  type HostInventory,
  type HostLayout,
  type Layout,
  RedAction,
  type RedChoice,
  type RedLayout,
  type RedMove,
  type RedPlayer,
  type RedSetup,
  type RedStrategy,
  type RedTarget,
  type Report,
  type View,
  type ZoneInventory,
} from "@redoubt/arena-enterprise";
export type { Context, Reason, Verdict, Verifier } from "@redoubt/sim-core";
export {
  type AgentBuffers,
  type AgentSpec,
  type Appendix,
  type Batch,
  type Decision,
  type Environment,
  type EnvironmentSnapshot,
  type EnvironmentSpec,
  type Field,
  InputError,
  type Memory,
  type Random,
  restoreBatch,
  type ScenarioReference,
  type Seed,
  type Snapshot,
  saveBatch,
  type TimeStep,
} from "@redoubt/sim-core";
export type {
  Agent,
  AgentContext,
  ArenaName,
  Arenas,
  BatchedAgent,
  GameOptions,
  SeatName,
  Seats,
} from "./arenas.ts";
export { createBatch, createEnvironment, createGym } from "./environments.ts";
export { type BundleOptions, type Evaluation, evaluate } from "./evaluate.ts";
export { type CreateAgent, type Played, type PlayOptions, play } from "./play.ts";

export type Wrapper = AnyWrapper<View>;

/** A wrapper that adds a field of your own to the end of every observation. */
export const appendObservation: (appendix: Appendix<Layout, Uint8Array>) => Wrapper = append;
