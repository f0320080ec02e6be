import { Categorical } from "@redoubt/policy";
import type { DecisionRows } from "@redoubt/sim-core";
import type { RecipeSettings } from "../../recipe/settings.ts";

/** What one decision is trained towards. */
export interface PpoSample {
  /** Which of its unmasked choices was made, and how likely that was at the time. */
  choice: number;
  logProbability: number;
  advantage: number;
  return: number;
}

export type LossWeights = Pick<RecipeSettings, "clip" | "entropyBonus" | "valueWeight">;

/** Means over the decisions, under CleanRL's names. */
export type LossParts = ReturnType<typeof noLoss>;
export const noLoss = () => ({
  policyLoss: 0,
  valueLoss: 0,
  entropy: 0,
  approxKl: 0,
  clipFraction: 0,
});

const distribution = new Categorical();

/**
 * The loss of Schulman et al. (2017), equation 9, and its derivative by each output of the model.
 * TensorFlow takes it from there. Decisions differ in length, which its WASM backend cannot express.
 */
export function ppoLoss(
  rows: DecisionRows,
  samples: readonly PpoSample[],
  outputs: Float32Array,
  { clip, entropyBonus, valueWeight }: LossWeights,
): { loss: number; gradient: Float32Array; parts: LossParts } {
  const parts = noLoss();
  const gradient = new Float32Array(outputs.length);
  const share = 1 / samples.length;

  for (let decision = 0; decision < samples.length; decision++) {
    const sample = samples[decision];
    const { choice, advantage } = sample;
    distribution.read(rows, decision, outputs);
    const { length, cells, weights, outputs: logits, total, logTotal, value } = distribution;

    const logRatio = logits[choice] - logTotal - sample.logProbability;
    const ratio = Math.exp(logRatio);
    const clipped = Math.min(Math.max(ratio, 1 - clip), 1 + clip);
    const surrogate = Math.min(ratio * advantage, clipped * advantage);
    const valueError = value - sample.return;
    let meanLogit = 0;
    for (let index = 0; index < length; index++) meanLogit += weights[index] * logits[index];
    meanLogit /= total;
    const entropy = logTotal - meanLogit;

    parts.policyLoss -= share * surrogate;
    parts.valueLoss += (share * valueError * valueError) / 2;
    parts.entropy += share * entropy;
    parts.approxKl += share * (ratio - 1 - logRatio);
    parts.clipFraction += share * +(clipped !== ratio);

    // Where the clipped term is the smaller, the surrogate is flat.
    const byLogProbability = surrogate < ratio * advantage ? 0 : -ratio * advantage;
    const perWeight = share / total;
    for (let index = 0; index < length; index++) {
      const ofEntropy = entropyBonus * (logits[index] - meanLogit);
      gradient[cells[index]] = perWeight * weights[index] * (ofEntropy - byLogProbability);
    }
    gradient[cells[choice]] += share * byLogProbability;
    for (let row = rows.bounds[decision]; row < rows.bounds[decision + 1]; row++) {
      gradient[row * rows.outputs + rows.choices] = share * valueWeight * valueError;
    }
  }
  const loss = parts.policyLoss + valueWeight * parts.valueLoss - entropyBonus * parts.entropy;
  return { loss, gradient, parts };
}
