import {
  checkSchema,
  type EnvironmentSpec,
  fieldError,
  InputError,
  oneOf,
} from "@redoubt/sim-core";
import { Type } from "@sinclair/typebox";
import type { Encoder } from "./encoders/encoder.ts";
import { createEncoder, NETWORKS, type Network } from "./encoders/networks.ts";
import { type Perceptron, parameterCount, partsOf } from "./perceptron.ts";
import { decodeTensors, encodeTensors } from "./safetensors.ts";

/** Trained weights, and the name of the features that they go with. Plain data. */
export interface Policy extends Perceptron {
  network: Network;
}

export const MAX_HIDDEN_LAYERS = 8;
export const MAX_HIDDEN_UNITS = 2048;

const FORMAT_VERSION = "1";

export function encodePolicy(policy: Policy): Buffer {
  const metadata = { redoubt: FORMAT_VERSION, network: policy.network };
  return encodeTensors({ metadata, tensors: partsOf(policy) });
}

export function decodePolicy(bytes: Uint8Array, source: string): Policy {
  const { metadata, tensors } = decodeTensors(bytes, source);
  if (Number(metadata.redoubt) > Number(FORMAT_VERSION)) {
    throw fieldError(source, "", `has the newer format ${metadata.redoubt}; upgrade Redoubt`);
  }
  const { network } = checkSchema(
    Type.Object({ redoubt: oneOf([FORMAT_VERSION]), network: oneOf(NETWORKS) }),
    metadata,
    `${source}: __metadata__`,
  );

  const find = (name: string) => {
    const tensor = tensors.find((tensor) => tensor.name === name);
    if (tensor === undefined) throw fieldError(source, name, "is missing; add it");
    return tensor;
  };
  const sizes = [find("layers.0.weight").shape[0]];
  for (let layer = 0; layer < tensors.length / 2; layer++) {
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

  const policy = { network, sizes, parameters: new Float32Array(parameterCount(sizes)) };
  for (const { name, shape, values } of partsOf(policy)) {
    const given = find(name);
    if (`${given.shape}` !== `${shape}`) {
      throw fieldError(source, name, `must have the shape [${shape}], not [${given.shape}]`);
    }
    if (!given.values.every(Number.isFinite)) {
      throw fieldError(source, name, "holds NaN or infinity; use an earlier checkpoint");
    }
    values.set(given.values);
  }
  return policy;
}

/** The policy's encoder for this environment. Throws an `InputError` if the weights do not fit it. */
export function encoderFor({ network, sizes }: Policy, spec: EnvironmentSpec): Encoder {
  const encoder = createEncoder(network, spec);
  const [inputs, choices] = [sizes[0], sizes[sizes.length - 1] - 1];
  if (inputs !== encoder.inputs || choices !== encoder.choices) {
    throw new InputError(
      `its network has ${inputs} inputs and ${choices} actions, but this scenario and these wrappers give ${encoder.inputs} and ${encoder.choices}; train it on them`,
    );
  }
  return encoder;
}
