import {
  checkShape,
  initialPerceptron,
  type Perceptron,
  type PerceptronShape,
  parameterCount,
} from "@redoubt/policy";
import { MAX_BUNDLE_BYTES } from "@redoubt/runner";
import { type Encoder, InputError, Random, streamWords } from "@redoubt/sim-core";
import type { RecipeSettings } from "../recipe/settings.ts";

/** The checkpoint holds four numbers for each, and the folder must stay within a bundle's limit. */
export const MAX_PARAMETERS = Math.floor(MAX_BUNDLE_BYTES / 26 / 1e6) * 1e6;

/** The one place where a recipe chooses a neural architecture. */
export function initialPolicy(settings: RecipeSettings, encoder: Encoder, most = MAX_PARAMETERS) {
  const { network, hidden, memory, pooling } = settings;
  const sizes = [encoder.inputs, ...hidden, encoder.choices + 1];
  const shape = { sizes, ...(memory > 0 && { memory }), ...(pooling && { pooling }) };
  return { network, ...initialWeights(shape, settings, "weights", most) };
}

/** It reads each row with the truth about it, and gives only a value. */
export function initialCritic(settings: RecipeSettings, { inputs, truth }: Encoder): Perceptron {
  if (truth === undefined)
    throw new InputError(`${settings.network} has no central critic; use "--critic shared"`);
  const { hidden, pooling } = settings;
  const shape = { sizes: [inputs + truth.inputs, ...hidden, 1], pooling };
  return initialWeights(shape, settings, "critic", MAX_PARAMETERS / 2);
}

function initialWeights(
  shape: PerceptronShape,
  { seed }: RecipeSettings,
  stream: string,
  most: number,
) {
  checkShape(shape);
  if (parameterCount(shape) > most) {
    throw new InputError(
      `the network would have ${parameterCount(shape)} parameters, over the limit of ${most}; make "hidden" smaller`,
    );
  }
  return initialPerceptron(shape, new Random(streamWords(seed, 0, stream, 1)));
}
