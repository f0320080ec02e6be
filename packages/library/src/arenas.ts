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

/** The types of each arena's first side, under the arena's name, and of its second under its own. */
export interface Seats extends Arenas {
  red: Omit<Arenas["enterprise"], "layout" | "action" | "report"> & {
    layout: enterprise.RedLayout;
    action: enterprise.RedChoice;
    report: never;
  };
  defender: Omit<Arenas["attack-graph"], "layout" | "action"> & {
    layout: attackGraph.DefenderLayout;
    action: number;
  };
}

export type ArenaName = keyof Arenas;
export type SeatName = keyof Seats;
export type AgentContext<Name extends SeatName = "enterprise"> = AnyContext<Seats[Name]["layout"]>;
export type Agent<Name extends SeatName = "enterprise"> = AnyAgent<
  Seats[Name]["observation"],
  Seats[Name]["action"],
  Seats[Name]["report"]
>;
export type BatchedAgent<Name extends SeatName = "enterprise"> = AnyBatchedAgent<
  Seats[Name]["observation"],
  Seats[Name]["action"],
  Seats[Name]["report"]
>;

export interface GameOptions<Name extends SeatName = "enterprise"> {
  /** Gives the result that arena's types, and chooses its default scenario. */
  arena?: Name;
  /** The side to play, if not the arena's first. It gives the result its types, as `arena` does. */
  side?: Name | "blue" | "attacker" | "both";
  /** A shipped name, a path, or a scenario as an object. By default `cage4`. */
  scenario?: ScenarioReference;
  /** The opponent: a red strategy or a defender, by name or of your own; or a bundle. By default the scenario's. */
  red?: string | Seats[Name]["opponent"];
  /** Another name for `red`. */
  defender?: string | Seats[Name]["opponent"];
  /** The bundle that the second side meets. */
  blue?: string;
  /** Another name for `blue`. */
  attacker?: string;
  /** Names of shipped wrappers, and wrappers of your own. */
  wrappers?: readonly (string | Wrapper<Seats[Name]["view"]>)[];
}
