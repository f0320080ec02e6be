import { createHash } from "node:crypto";
import { decodeTensors, encodeTensors, type Policy } from "@redoubt/policy";
import { bytesOf, InputError } from "@redoubt/sim-core";
import type { LearnerState } from "../algorithms/algorithm.ts";
import type { TrainingPlan } from "../recipe/plan.ts";

/** All that training needs to go on. */
export interface Checkpoint {
  /** Names the training in the store. */
  id: string;
  plan: TrainingPlan;
  learner: LearnerState;
  steps: number;
  seconds: number;
  /** The policy that evaluated best, once one has been evaluated. */
  best?: { evaluation: number; steps: number; policy: Policy };
}

const FORMAT_VERSION = "3";

/** The arrays become tensors, and the rest is JSON that names them. */
export function encodeCheckpoint(checkpoint: Checkpoint): Buffer {
  const arrays: Float32Array[] = [];
  const state = JSON.stringify(checkpoint, (_, value) =>
    value instanceof Float32Array ? { $tensor: arrays.push(value) - 1 } : value,
  );
  return encodeTensors({
    metadata: { checkpoint: FORMAT_VERSION, state, sha256: digestOf(state, arrays) },
    tensors: arrays.map((values, index) => ({ name: `${index}`, shape: [values.length], values })),
  });
}

export function decodeCheckpoint(bytes: Uint8Array, source: string): Checkpoint {
  const { metadata, tensors } = decodeTensors(bytes, source);
  const { checkpoint: version, state = "", sha256 } = metadata;
  const arrays = tensors.map(({ values }) => values);
  if (Number(version) > Number(FORMAT_VERSION)) {
    throw new InputError(`${source}: has the newer format ${version}; upgrade Redoubt`);
  }
  if (sha256 !== digestOf(state, arrays)) {
    throw new InputError(`${source}: is damaged, or not a checkpoint; train afresh`);
  }
  const checkpoint: Checkpoint = JSON.parse(state, (_, value) => arrays[value?.$tensor] ?? value);
  // Version 1 knew only PPO, and kept the policy with the best score.
  const { recipe } = checkpoint.plan;
  if (version === "1") Object.assign(recipe, { algorithm: "ppo", keepBy: "score" });
  // Up to version 2, PPO had one plain perceptron.
  if (Number(version) <= 2 && recipe.algorithm === "ppo")
    Object.assign(recipe, { memory: 0, pooling: false, critic: "shared", imitationUpdates: 0 });
  return checkpoint;
}

function digestOf(state: string, arrays: readonly Float32Array[]): string {
  const hash = createHash("sha256").update(state);
  for (const values of arrays) hash.update(bytesOf(values));
  return hash.digest("hex");
}
