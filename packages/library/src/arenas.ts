import type * as attackGraph from "@redoubt/arena-attack-graph";
import type * as coverage from "@redoubt/arena-coverage";
import type * as enterprise from "@redoubt/arena-enterprise";
import type {
  Agent as AnyAgent,
  BatchedAgent as AnyBatchedAgent,
  AgentContext as AnyContext,
  ScenarioReference,
  Wrapper,
} from "@redoubt/sim-core";

/** Each arena's own types. */
export interface Arenas {
  enterprise: {
    layout: enterprise.Layout;
    observation: Uint8Array;
    action: number;
    view: enterprise.View;
    opponent: enterprise.RedStrategy;
    details: object;
    report: enterprise.Report;
  };
  "attack-graph": {
    layout: attackGraph.Layout;
    observation: Float32Array;
    action: attackGraph.Action;
    view: unknown;
    opponent: attackGraph.Defender;
    details: attackGraph.Details;
    report: never;
  };
  coverage: {
    layout: coverage.Layout;
    /** The second with the wrapper `sparse`. */
    observation: Uint8Array | Int32Array;
    action: ArrayLike<number>;
    view: unknown;
    opponent: never;
    details: coverage.Details;
    report: never;
  };
}

export type ArenaName = keyof Arenas;
export type AgentContext<Name extends ArenaName = "enterprise"> = AnyContext<
  Arenas[Name]["layout"]
>;
export type Agent<Name extends ArenaName = "enterprise"> = AnyAgent<
  Arenas[Name]["observation"],
  Arenas[Name]["action"],
  Arenas[Name]["report"]
>;
export type BatchedAgent<Name extends ArenaName = "enterprise"> = AnyBatchedAgent<
  Arenas[Name]["observation"],
  Arenas[Name]["action"],
  Arenas[Name]["report"]
>;

export interface GameOptions<Name extends ArenaName = "enterprise"> {
  /** Gives the result that arena's types, and chooses its default scenario. */
  arena?: Name;
  /** A shipped name, a path, or a scenario as an object. By default `cage4`. */
  scenario?: ScenarioReference;
  /** The opponent: a red strategy or a defender, by name or of your own. By default the scenario's. */
  red?: string | Arenas[Name]["opponent"];
  /** Another name for `red`. */
  defender?: string | Arenas[Name]["opponent"];
  /** Names of shipped wrappers, and wrappers of your own. */
  wrappers?: readonly (string | Wrapper<Arenas[Name]["view"]>)[];
}
