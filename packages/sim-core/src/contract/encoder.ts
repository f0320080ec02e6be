import type { ScenarioDocument } from "../input/scenario-file.ts";
import type { Random } from "../random/random.ts";
import type { AgentSpec, EnvironmentSpec, Values } from "./batch.ts";
import type { DecisionRows } from "./decision-rows.ts";

/** Settings of a training recipe, under its keys. */
type RecipeDefaults = Readonly<Record<string, unknown>>;

/** One way for a side to learn. Users choose it with `--network`. */
export interface Encoding {
  /** Stored policies depend on its features: to change one, add an encoding under a new name. */
  readonly name: string;
  /** Throws an `InputError` if it cannot play this environment. */
  createEncoder(spec: EnvironmentSpec): Encoder;
  /** Whether it may be a scenario's default, if not always. */
  suits?(scenario: ScenarioDocument): boolean;
  /** The algorithms that use it when neither a scenario nor a network is given. */
  readonly defaultFor?: readonly string[];
  /** True if its policies do not depend on a scenario's names, so that their manifests name none. */
  readonly isPortable?: boolean;
  /** What it changes of the trainer's defaults: for `all` algorithms, and for each by its name. */
  readonly defaults?: Readonly<Record<string, RecipeDefaults>>;
}

/** Turns observations into a model's inputs, and its choices into actions. */
export interface Encoder {
  readonly inputs: number;
  /** If a table can be kept: how many of the first features, all whole numbers, make its state. */
  readonly stateInputs?: number;
  readonly choices: number;
  /** Called once for each agent in each episode, with only its own arrays, which change in place. */
  forSeat(agent: AgentSpec, observation: Values, mask: Uint8Array): SeatEncoder;
  /** Whether its seats have `progress`. */
  readonly hasProgress?: boolean;
  /** For a central critic, and so for training only. */
  readonly truth?: TruthEncoder;
  /** For whoever runs the model elsewhere. */
  describe?(): Legend;
}

/** More features for each of an encoder's rows, from the true state. */
export interface TruthEncoder {
  readonly inputs: number;
  /** What it returns writes those of one row of a decision, from `cell` on. It is called for each in turn. */
  forSeat(
    agent: AgentSpec,
    mask: Uint8Array,
  ): (state: Float32Array, row: number, into: Float32Array, cell: number) => void;
}

/** What a model's rows, inputs and choices stand for, in words. */
export interface Legend {
  row: string;
  features: string[];
  choices: string[];
  /** If given, a feature is what its words say times its scale. */
  scales?: Float32Array;
}

export interface SeatEncoder {
  /** Called every tick, busy or not. */
  observe?(tick: number): void;
  /** Adds the decision that the agent faces now. */
  encode(into: DecisionRows): void;
  /** Called with the action that was then chosen. */
  remember?(action: number): void;
  /** For multi-discrete actions: the parts that the chosen one stands for. */
  decode?(action: number, random: Random): ArrayLike<number>;
  /** How far the agent has come, where the game's own reward misleads. Training can learn from its gains. */
  progress?(): number;
}

/** For features: 1 for nothing, a half at `half`, and then towards 0. */
export const fading = (amount: number, half: number) => half / (half + amount);
export const growing = (amount: number, half: number) => amount / (half + amount);
