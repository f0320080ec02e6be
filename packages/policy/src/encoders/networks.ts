import type { EnvironmentSpec, ScenarioDocument } from "@redoubt/sim-core";
import type { Encoder } from "./encoder.ts";
import { flatEncoder } from "./flat.ts";
import { perHostEncoder } from "./per-host.ts";
import { perNodeEncoder } from "./per-node.ts";
import { perRequestEncoder } from "./per-request.ts";

/** Stored policies depend on these features: to change one, add a network under a new name. */
const ENCODERS = {
  "per-host": perHostEncoder,
  flat: flatEncoder,
  "per-node": perNodeEncoder,
  "per-request": perRequestEncoder,
};

export type Network = keyof typeof ENCODERS;
export const NETWORKS = Object.keys(ENCODERS) as Network[];

/** Throws an `InputError` if the network cannot play this environment. */
export function createEncoder(network: Network, spec: EnvironmentSpec): Encoder {
  return ENCODERS[network](spec);
}

/** The network that suits a scenario, if any does. */
export function networkFor({ arena, data }: ScenarioDocument): Network | undefined {
  if (arena === "attack-graph") return data.variant === "web" ? "per-request" : "per-node";
  return arena === "enterprise" ? "per-host" : undefined;
}
