import { checkSchema, fieldError, InputError, inField, oneOf } from "@redoubt/sim-core";
import * as Type from "typebox";
import { architectureOf, architectureOfFile } from "../models/architectures.ts";
import type { Policy } from "../policy.ts";
import { decodeTensors, encodeTensors } from "./safetensors.ts";

/** Version 2 adds `exploration` and tables, and 3 pooling and memory. A policy gets the first that can hold it. */
const FORMAT_VERSIONS = ["1", "2", "3"];

const metadataSchema = Type.Object({
  redoubt: oneOf(FORMAT_VERSIONS),
  network: Type.String(),
  exploration: Type.Optional(Type.String()),
});

export function encodePolicy(policy: Policy): Buffer {
  const { network, exploration } = policy;
  const metadata: Record<string, string> = { redoubt: "1", network };
  if (exploration !== undefined)
    Object.assign(metadata, { redoubt: "2", exploration: `${exploration}` });
  if ("sizes" in policy && (policy.pooling || policy.memory)) metadata.redoubt = "3";
  return encodeTensors({ metadata, tensors: architectureOf(policy).toTensors(policy) });
}

export function decodePolicy(bytes: Uint8Array, source: string): Policy {
  const { metadata, tensors } = decodeTensors(bytes, source);
  if (Number(metadata.redoubt) > FORMAT_VERSIONS.length)
    throw fieldError(source, "", `has the newer format ${metadata.redoubt}; upgrade Redoubt`);
  const { network, exploration } = checkSchema(metadataSchema, metadata, `${source}: __metadata__`);
  const epsilon = Number(exploration ?? 0);
  if (!(epsilon >= 0 && epsilon <= 1))
    throw fieldError(source, "__metadata__.exploration", "must be a number from 0 to 1");

  const find = (name: string) => {
    const tensor = tensors.find((tensor) => tensor.name === name);
    if (tensor === undefined) throw new InputError(`${name}: is missing; add it`);
    if (tensor.values.every(Number.isFinite)) return tensor;
    throw new InputError(`${name}: holds NaN or infinity; use an earlier checkpoint`);
  };
  const architecture = architectureOfFile(tensors);
  const names = tensors.map(({ name }) => name);
  const weights = inField(source, "", () => architecture.fromTensors(find, names));
  return { network, ...(exploration !== undefined && { exploration: epsilon }), ...weights };
}
