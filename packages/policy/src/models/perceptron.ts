import { InputError } from "@redoubt/sim-core";
import type { Architecture } from "./model.ts";
import { PASS_BYTES, PerceptronModel } from "./perceptron-model.ts";
import {
  type Perceptron,
  type PerceptronShape,
  parameterCount,
  partsOf,
} from "./perceptron-weights.ts";
import { useBackend } from "./tensorflow.ts";

export const MAX_HIDDEN_LAYERS = 8;
export const MAX_HIDDEN_UNITS = 2048;
export const MAX_MEMORY_UNITS = 256;

export const perceptron: Architecture<Perceptron> = {
  marks: { key: "sizes", tensor: "layers.0.weight" },
  measure({ sizes, parameters, memory = 0 }) {
    // The weights as they were read, as tensors, and as the backend packs them.
    const bytes = 3 * parameters.byteLength + PASS_BYTES;
    const choices = sizes[sizes.length - 1] - 1;
    return { inputs: sizes[0], choices, work: parameters.length, bytes, memory };
  },
  inputsFrom: ({ inputs }) => inputs,
  open: async (weights, backend) => new PerceptronModel(await useBackend(backend), weights),
  toTensors: partsOf,
  fromTensors(find, names) {
    const misshapen = (name: string, wanted: unknown[]) =>
      new InputError(`${name}: must have the shape [${wanted}], not [${find(name).shape}]`);
    const has = (part: string) => names.some((name) => name.startsWith(`${part}.`));
    const count = names.filter((name) => !/^(memory|pooling)\./.test(name)).length;
    const sizes = [find("layers.0.weight").shape[0]];
    for (let layer = 0; layer < count / 2; layer++) {
      const { name, shape } = find(`layers.${layer}.weight`);
      if (shape.length !== 2 || shape[0] !== sizes[layer] || shape.includes(0))
        throw misshapen(name, [sizes[layer], " outputs"]);
      sizes.push(shape[1]);
    }
    const found: PerceptronShape = {
      sizes,
      ...(has("memory") && { memory: find("memory.out.weight").shape[0] || 1 }),
      ...(has("pooling") && { pooling: true }),
    };
    checkShape(found);
    const weights = { ...found, parameters: new Float32Array(parameterCount(found)) };
    for (const { name, shape, values } of partsOf(weights)) {
      const given = find(name);
      if (`${given.shape}` !== `${shape}`) throw misshapen(name, shape);
      values.set(given.values);
    }
    return weights;
  },
};

export function checkShape({ sizes, memory = 0, pooling }: PerceptronShape): void {
  const hidden = sizes.slice(1, -1);
  const tooLarge = (limit: string) =>
    new InputError(`is over the limit of ${limit}; use a smaller network`);
  if (hidden.length > MAX_HIDDEN_LAYERS || Math.max(...hidden) > MAX_HIDDEN_UNITS)
    throw tooLarge(`${MAX_HIDDEN_LAYERS} hidden layers of ${MAX_HIDDEN_UNITS} units`);
  if (memory > MAX_MEMORY_UNITS) throw tooLarge(`${MAX_MEMORY_UNITS} units of memory`);
  if (hidden.length === 0 && (memory > 0 || pooling))
    throw new InputError("memory and pooling need a hidden layer; add one");
}
