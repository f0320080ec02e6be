import type * as attackGraph from "@redoubt/arena-attack-graph";
import type * as coverage from "@redoubt/arena-coverage";
import type * as enterprise from "@redoubt/arena-enterprise";
import type { Agent as AnyAgent, AgentContext as AnyContext } from "@redoubt/sim-core";

/** Each arena's own types. */
export interface Arenas {
  enterprise: {
    layout: enterprise.Layout;
    observation: Uint8Array;
    action: number;
    view: enterprise.View;
    opponent: enterprise.RedStrategy;
    details: object;
  };
  "attack-graph": {
    layout: attackGraph.Layout;
    observation: Float32Array;
    action: attackGraph.Action;
    view: unknown;
    opponent: attackGraph.Defender;
    details: attackGraph.Details;
  };
  coverage: {
    layout: coverage.Layout;
    /** The second with the wrapper `sparse`. */
    observation: Uint8Array | Int32Array;
    action: ArrayLike<number>;
    view: unknown;
    opponent: never;
    details: coverage.Details;
  };
}

export type ArenaName = keyof Arenas;
export type AgentContext<Name extends ArenaName = "enterprise"> = AnyContext<
  Arenas[Name]["layout"]
>;
export type Agent<Name extends ArenaName = "enterprise"> = AnyAgent<
  Arenas[Name]["observation"],
  Arenas[Name]["action"]
>;
