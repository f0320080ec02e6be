import { initialPerceptron, parameterCount } from "@redoubt/policy";
import { MAX_BUNDLE_BYTES } from "@redoubt/runner";
import { type Encoder, InputError, Random, streamWords } from "@redoubt/sim-core";
import type { RecipeSettings } from "../recipe/settings.ts";

/** The checkpoint holds four numbers for each, and the folder must stay within a bundle's limit. */
export const MAX_PARAMETERS = Math.floor(MAX_BUNDLE_BYTES / 26 / 1e6) * 1e6;

/** The one place where a recipe chooses a neural architecture. */
export function initialPolicy(settings: RecipeSettings, encoder: Encoder, most = MAX_PARAMETERS) {
  const { network, hidden, seed } = settings;
  const sizes = [encoder.inputs, ...hidden, encoder.choices + 1];
  if (parameterCount({ sizes }) > most) {
    throw new InputError(
      `the network would have ${parameterCount({ sizes })} parameters, over the limit of ${most}; make "hidden" smaller`,
    );
  }
  return {
    network,
    ...initialPerceptron({ sizes }, new Random(streamWords(seed, 0, "weights", 1))),
  };
}
