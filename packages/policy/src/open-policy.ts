import type { Batch, Side } from "@redoubt/sim-core";
import { Greedy } from "./greedy.ts";
import { Model } from "./perceptron.ts";
import { encoderFor, type Policy } from "./policy-file.ts";
import { PolicyTeam } from "./policy-team.ts";
import { Softmax } from "./softmax.ts";
import { type Predictor, TableModel } from "./table.ts";
import { useBackend } from "./tensorflow.ts";

/** The policy as it is scored: with the same arithmetic on every machine. Dispose of the predictor afterwards. */
export async function openPolicy(
  policy: Policy,
  side: Side,
  batch: Batch,
  beforePredicting?: (rows: number, inputs: number) => void,
): Promise<{ team: PolicyTeam; predictor: Predictor }> {
  const encoder = encoderFor(policy, side, batch.spec);
  const predictor =
    "states" in policy
      ? new TableModel(policy, encoder.inputs)
      : new Model(await useBackend("wasm"), policy);
  const answer = policy.exploration === undefined ? new Softmax() : new Greedy(policy.exploration);
  const predict = (features: Float32Array) => {
    beforePredicting?.(features.length / encoder.inputs, encoder.inputs);
    return predictor.predict(features);
  };
  return { team: new PolicyTeam(batch, encoder, { predict }, answer), predictor };
}
