import { type EnvironmentSpec, InputError } from "@redoubt/sim-core";
import type { Encoder } from "./encoder.ts";
import { flatEncoder } from "./flat.ts";
import { perHostEncoder } from "./per-host.ts";

/** Stored policies depend on these features: to change one, add a network under a new name. */
const ENCODERS = { "per-host": perHostEncoder, flat: flatEncoder };

export type Network = keyof typeof ENCODERS;
export const NETWORKS = Object.keys(ENCODERS) as Network[];

/** Throws an `InputError` if the network cannot play this environment. */
export function createEncoder(network: Network, spec: EnvironmentSpec): Encoder {
  if (spec.agents.some(({ action }) => action.type !== "discrete")) {
    throw new InputError("a policy needs an arena with discrete actions");
  }
  return ENCODERS[network](spec);
}
