import type { Encoder } from "@redoubt/sim-core";
import {
  checkSchema,
  type Encoding,
  type EnvironmentSpec,
  fieldError,
  findNamed,
  flatEncoding,
  InputError,
  oneOf,
  type Side,
} from "@redoubt/sim-core";
import * as Type from "typebox";
import { type Perceptron, parameterCount, partsOf } from "./perceptron.ts";
import { decodeTensors, encodeTensors, type NamedTensor } from "./safetensors.ts";
import type { Table } from "./table.ts";

interface Rule {
  /** The name of the features that it goes with. */
  network: string;
  /** If given, its outputs are values, and it takes the best but for these odds. Otherwise it samples. */
  exploration?: number;
}

export type NeuralPolicy = Rule & Perceptron;
export type TablePolicy = Rule & Table;
/** Plain data. */
export type Policy = NeuralPolicy | TablePolicy;

export const MAX_HIDDEN_LAYERS = 8;
export const MAX_HIDDEN_UNITS = 2048;

/** Version 2 adds `exploration` and tables. A policy with neither is still written as version 1. */
const FORMAT_VERSIONS = ["1", "2"];

const metadataSchema = Type.Object({
  redoubt: oneOf(FORMAT_VERSIONS),
  network: Type.String(),
  exploration: Type.Optional(Type.String()),
});

export function encodePolicy(policy: Policy): Buffer {
  const { network, exploration } = policy;
  const metadata: Record<string, string> =
    exploration === undefined
      ? { redoubt: "1", network }
      : { redoubt: "2", network, exploration: `${exploration}` };
  if (!("states" in policy)) return encodeTensors({ metadata, tensors: partsOf(policy) });
  const tensors = (["states", "values"] as const).map((name, index) => ({
    name,
    shape: [policy[name].length / policy.shape[index], policy.shape[index]],
    values: policy[name],
  }));
  return encodeTensors({ metadata, tensors });
}

export function decodePolicy(bytes: Uint8Array, source: string): Policy {
  const { metadata, tensors } = decodeTensors(bytes, source);
  if (Number(metadata.redoubt) > FORMAT_VERSIONS.length) {
    throw fieldError(source, "", `has the newer format ${metadata.redoubt}; upgrade Redoubt`);
  }
  const { network, exploration } = checkSchema(metadataSchema, metadata, `${source}: __metadata__`);
  const odds = Number(exploration ?? 0);
  if (!(odds >= 0 && odds <= 1))
    throw fieldError(source, "__metadata__.exploration", "must be a number from 0 to 1");

  const find = (name: string) => {
    const tensor = tensors.find((tensor) => tensor.name === name);
    if (tensor === undefined) throw fieldError(source, name, "is missing; add it");
    if (!tensor.values.every(Number.isFinite))
      throw fieldError(source, name, "holds NaN or infinity; use an earlier checkpoint");
    return tensor;
  };
  const isTable = tensors.some(({ name }) => name === "states");
  const contents = isTable
    ? readTable(find, source)
    : readPerceptron(find, tensors.length / 2, source);
  return { network, ...(exploration !== undefined && { exploration: odds }), ...contents };
}

type Find = (name: string) => NamedTensor;

function readTable(find: Find, source: string): Table {
  const [states, values] = ["states", "values"].map(find);
  if ([states, values].some(({ shape }) => shape.length !== 2 || shape[0] !== states.shape[0]))
    throw fieldError(source, "values", "must have a row for each row of states");
  return {
    shape: [states.shape[1], values.shape[1]],
    states: states.values,
    values: values.values,
  };
}

function readPerceptron(find: Find, layers: number, source: string): Perceptron {
  const sizes = [find("layers.0.weight").shape[0]];
  for (let layer = 0; layer < layers; layer++) {
    const { name, shape } = find(`layers.${layer}.weight`);
    if (shape.length !== 2 || shape[0] !== sizes[layer] || shape.includes(0)) {
      throw fieldError(
        source,
        name,
        `must have the shape [${sizes[layer]}, outputs], not [${shape}]`,
      );
    }
    sizes.push(shape[1]);
  }
  const hidden = sizes.slice(1, -1);
  if (hidden.length > MAX_HIDDEN_LAYERS || Math.max(...hidden) > MAX_HIDDEN_UNITS) {
    const limit = `${MAX_HIDDEN_LAYERS} hidden layers of ${MAX_HIDDEN_UNITS} units`;
    throw fieldError(source, "", `is over the limit of ${limit}; use a smaller network`);
  }

  const policy = { sizes, parameters: new Float32Array(parameterCount(sizes)) };
  for (const { name, shape, values } of partsOf(policy)) {
    const given = find(name);
    if (`${given.shape}` !== `${shape}`) {
      throw fieldError(source, name, `must have the shape [${shape}], not [${given.shape}]`);
    }
    values.set(given.values);
  }
  return policy;
}

/** The side's own, and then the flat one unless it has its own defaults for that. */
export function encodingsOf({ encodings = [] }: Side): readonly Encoding[] {
  const hasFlat = encodings.some(({ name }) => name === flatEncoding.name);
  return hasFlat ? encodings : [...encodings, flatEncoding];
}

export const findEncoding = (side: Side, network: string) =>
  findNamed("network", network, encodingsOf(side));

/** The policy's encoder for this environment. Throws an `InputError` if the weights do not fit it. */
export function encoderFor(policy: Policy, side: Side, spec: EnvironmentSpec): Encoder {
  const encoder = findEncoding(side, policy.network).createEncoder(spec);
  const [inputs, choices] =
    "states" in policy
      ? policy.shape
      : [policy.sizes[0], policy.sizes[policy.sizes.length - 1] - 1];
  const offered = "states" in policy ? (encoder.stateInputs ?? 0) : encoder.inputs;
  if (inputs !== offered || choices !== encoder.choices || inputs === 0) {
    throw new InputError(
      `its network has ${inputs} inputs and ${choices} actions, but this scenario and these wrappers give ${offered} and ${encoder.choices}; train it on them`,
    );
  }
  return encoder;
}
