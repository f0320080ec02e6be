import { initialPerceptron, type NeuralPolicy, parameterCount } from "@redoubt/policy";
import { MAX_BUNDLE_BYTES } from "@redoubt/runner";
import { type Encoder, InputError, Random, streamWords } from "@redoubt/sim-core";
import type { Settings } from "./settings.ts";

/** The checkpoint holds four numbers for each, and the folder must stay within a bundle's limit. */
export const MAX_PARAMETERS = Math.floor(MAX_BUNDLE_BYTES / 26 / 1e6) * 1e6;

export function firstNetwork(
  { network, hidden, seed }: Settings,
  { inputs, choices }: Encoder,
  most = MAX_PARAMETERS,
): NeuralPolicy {
  const sizes = [inputs, ...hidden, choices + 1];
  const parameters = parameterCount(sizes);
  if (parameters > most) {
    throw new InputError(
      `the network would have ${parameters} parameters, over the limit of ${most}; make "hidden" smaller`,
    );
  }
  return { network, ...initialPerceptron(sizes, new Random(streamWords(seed, 0, "weights", 1))) };
}
