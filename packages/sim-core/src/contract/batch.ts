import type { Seed } from "../random/seeds.ts";
import type { Measure } from "./metrics.ts";

export type ValueType = "uint8" | "int32" | "float32";
export type Values = Uint8Array | Int32Array | Float32Array;

/** A named stretch of a flat array. */
export interface Field {
  offset: number;
  length: number;
  /** The largest value that it can hold; the smallest is 0 unless `low` says otherwise. */
  high: number;
  low?: number;
  /** True if it is nearly always 0, and matters when it is not. */
  isRare?: boolean;
}

export interface ArraySpec {
  type: ValueType;
  shape: number[];
  fields: Record<string, Field>;
  /**
   * True if a step changes few of its cells. It then crosses every pipe as `Changes`, and so does
   * the mask. Only for an arena with one agent, which must not write to either.
   */
  isSparse?: boolean;
}

export interface ActionSpec {
  /** A discrete action is one number; a multi-discrete one has a number for each of `sizes`. */
  type: "discrete" | "multi-discrete";
  sizes: number[];
  labels: string[];
  /** What each action is called in an episode whose mask rules it out from the start. */
  maskedLabels?: string[];
  /** If actions take time: the ticks that each one takes, and the action to submit meanwhile. */
  timing?: { durations: number[]; wait: number };
  /** In its place, if the observation tells when the agent is busy: an action of zeros does nothing. */
  sleepsOnZero?: true;
  mask: {
    length: number;
    parts: Record<string, { offset: number; shape: number[] }>;
    /** True if an episode's mask never changes after the reset. */
    fixed: boolean;
    /** For each of `sizes`, the flat parts that between them allow its values. None means any value. */
    limits?: string[][];
  };
}

/** All that an agent may know about its seat before an episode starts. Plain JSON. */
export interface AgentSpec<Layout = unknown> {
  name: string;
  observation: ArraySpec;
  action: ActionSpec;
  messageBits: number;
  /** True if a report comes with each observation. */
  hasReports?: boolean;
  layout: Layout;
}

/** A side that the batch's user plays. One that a script plays has no agents and no reward. */
export interface SideSpec {
  name: string;
  /** How many of the agents are its own. Those of earlier sides come first. */
  agents: number;
  /** The figure that is the sum of its rewards. */
  score: string;
  /** For the second side: sets of figures that each sum to its score. */
  breakdowns?: Record<string, string[]>;
}

export interface EnvironmentSpec<Layout = unknown> {
  sides: SideSpec[];
  agents: AgentSpec<Layout>[];
  /** The most steps that an episode can take. */
  maxSteps: number;
  /** What `readFigures` reports, in order. */
  figures: string[];
  /** Sets of figures that each sum to the first side's score, such as `zone` or `cause`. */
  breakdowns: Record<string, string[]>;
  measures?: Measure[];
  state: ArraySpec;
}

/** One agent's side of a batch: in each array, one row for each slot. */
export interface AgentBuffers<Observations extends Values = Values> {
  readonly observations: Observations;
  readonly masks: Uint8Array;
  readonly actions: Int32Array;
  readonly messages: Uint8Array;
  /** What does not fit an array of fixed length, as plain JSON. Each reset and step puts in new ones. */
  readonly reports?: unknown[];
}

export interface Changes {
  /** All the agents' observations, end to end. */
  readonly observations: Values;
  readonly masks: Uint8Array;
  /** The first `length` items are indices into the observations, and past their end into the masks. */
  readonly cells: { readonly items: Int32Array; readonly length: number };
}

/**
 * Many episodes, stepped together, each in its own slot. Write `actions` and `messages`, call
 * `step`, and read the rest: those arrays are updated in place, so leave them as they are.
 *
 * It is a plain object, so a wrapper can spread it and replace only what it changes.
 */
export interface Batch<Layout = unknown, Observations extends Values = Values> {
  readonly spec: EnvironmentSpec<Layout>;
  readonly size: number;
  readonly agents: readonly AgentBuffers<Observations>[];
  /** For the last step: the first side's reward in each slot, and then the next side's. */
  readonly rewards: Float64Array;
  /** 1 when the game has ended. An arena may let the episode go on: `live` has the last word. */
  readonly terminated: Uint8Array;
  readonly truncated: Uint8Array;
  /** 1 from a slot's reset until its episode ends. `step` leaves the other slots as they are. */
  readonly live: Uint8Array;
  /**
   * If given, the cells that the last step may have changed. The runner then sends
   * only those. A wrapper that has observations of its own must leave it out.
   */
  readonly changes?: Changes;
  /** In its place, if two sides are open: neither side's cells may be listed for the other. */
  readonly changesBySide?: readonly Changes[];

  /** Starts that episode of that seed in `slot`. */
  reset(slot: number, seed: Seed, episode: number): void;
  step(): void;
  /** Writes the slot's figures so far into `into`, in the order of `spec.figures`. */
  readFigures(slot: number, into: Float64Array): void;

  /** For trainers only: false while the agent's next action would be ignored. */
  isIdle(slot: number, agent: number): boolean;
  /** For trainers only: the part of the last reward that arose in this agent's own area. */
  ownReward(slot: number, agent: number): number;
  /** For trainers only: writes the true state into `into`, laid out as `spec.state`. */
  readState(slot: number, into: Float32Array): void;
  /** For researchers only: what the arena can tell of the episode beside its figures. Plain JSON. */
  details?(slot: number): object;
  /** For replays only: follows the slot's next episode. A batch has one recorder at most. */
  record(slot: number): Recorder;
  /** For a `Harvest`: starts to keep what all slots find. What it returns stops that, and gives plain JSON. */
  gather?(): () => object;
  /** For snapshots only. It throws an `InputError` if the batch cannot be saved. */
  memory(): Memory;
}

/** Where a batch keeps all that changes in play. `saveBatch` and `restoreBatch` do the copying. */
export interface Memory {
  /** Arrays and objects that last as long as the batch. Whatever they hold is saved with them. */
  readonly parts: readonly object[];
  /** What the parts may point to and never change, with all the plain data in it. */
  readonly constants?: readonly object[];
  /** The classes of the other objects that the parts hold. */
  readonly classes?: readonly (new (
    ...args: never[]
  ) => object)[];
  /** Called after a restore, to rebuild what is not saved. A fork has a seed. */
  resume?(forkSeed?: Seed): void;
  /** The same for batches that can take each other's snapshots. */
  readonly game?: string;
}

export interface Recorder {
  /** Call after each step of the episode. */
  capture(): void;
  /** Plain JSON, in the arena's own format. */
  finish(): object;
}

export interface Wrapper<View = unknown> {
  readonly name: string;
  /** Changes an agent's view before the batch is built, which costs nothing per step. */
  arrange?(view: View): View;
  /** Stands between the batch and its user. To allow snapshots, it gives a `memory` of its own. */
  wrap?(batch: Batch): Batch;
}
