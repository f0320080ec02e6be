import { Categorical } from "@redoubt/policy";
import type { DecisionRows } from "@redoubt/sim-core";
import type { RecipeSettings } from "../../recipe/settings.ts";

/** What one decision is trained towards. */
export interface PpoSample {
  /** Its place in the rollout's rows. */
  decision: number;
  /** Which of its unmasked choices was made (-1 for a teacher's action that none is), and how likely that was at the time. */
  choice: number;
  logProbability: number;
  advantage: number;
  return: number;
}

export type LossWeights = Pick<RecipeSettings, "clip" | "entropyBonus" | "valueWeight"> & {
  /** If so, the surrogate is the log-probability of each choice, which a teacher made. */
  isImitating?: boolean;
};

/** Means over the decisions, under CleanRL's names. */
export type LossParts = ReturnType<typeof noLoss>;
export const noLoss = () => ({
  policyLoss: 0,
  valueLoss: 0,
  entropy: 0,
  approxKl: 0,
  clipFraction: 0,
});

export type Loss = { loss: number; gradient: Float32Array; parts: LossParts };

const distribution = new Categorical();

/**
 * The loss of Schulman et al. (2017), equation 9, and its derivative by each output of the model.
 * TensorFlow takes it from there. Decisions differ in length, which its WASM backend cannot express.
 */
export function ppoLoss(
  rows: DecisionRows,
  samples: readonly PpoSample[],
  outputs: Float32Array,
  { clip, entropyBonus, valueWeight, isImitating }: LossWeights,
): Loss {
  const { gradient, parts } = valueLoss(rows, samples, outputs, valueWeight);
  const share = 1 / samples.length;

  for (let decision = 0; decision < samples.length; decision++) {
    const sample = samples[decision];
    const { choice, advantage } = sample;
    if (choice < 0) continue;
    distribution.read(rows, decision, outputs);
    const { length, cells, weights, outputs: logits, total, logTotal } = distribution;

    const logProbability = logits[choice] - logTotal;
    const logRatio = isImitating ? 0 : logProbability - sample.logProbability;
    const ratio = Math.exp(logRatio);
    const clipped = Math.min(Math.max(ratio, 1 - clip), 1 + clip);
    const surrogate = Math.min(ratio * advantage, clipped * advantage);
    let meanLogit = 0;
    for (let index = 0; index < length; index++) meanLogit += weights[index] * logits[index];
    meanLogit /= total;
    const entropy = logTotal - meanLogit;

    parts.policyLoss -= share * (isImitating ? logProbability : surrogate);
    parts.entropy += share * entropy;
    parts.approxKl += share * (ratio - 1 - logRatio);
    parts.clipFraction += clipped === ratio ? 0 : share;

    // Where the clipped term is the smaller, the surrogate is flat.
    const ofSurrogate = surrogate < ratio * advantage ? 0 : -ratio * advantage;
    const byLogProbability = isImitating ? -1 : ofSurrogate;
    const perWeight = share / total;
    for (let index = 0; index < length; index++) {
      const ofEntropy = entropyBonus * (logits[index] - meanLogit);
      gradient[cells[index]] = perWeight * weights[index] * (ofEntropy - byLogProbability);
    }
    gradient[cells[choice]] += share * byLogProbability;
  }
  const loss = parts.policyLoss + valueWeight * parts.valueLoss - entropyBonus * parts.entropy;
  return { loss, gradient, parts };
}

/** Half the squared error of each state's value, times `weight`. */
export function valueLoss(
  rows: DecisionRows,
  samples: readonly PpoSample[],
  outputs: Float32Array,
  weight: number,
): Loss {
  const parts = noLoss();
  const gradient = new Float32Array(outputs.length);
  const share = 1 / samples.length;
  for (let decision = 0; decision < samples.length; decision++) {
    const error = stateValue(rows, decision, outputs) - samples[decision].return;
    parts.valueLoss += (share * error * error) / 2;
    for (let row = rows.bounds[decision]; row < rows.bounds[decision + 1]; row++)
      gradient[row * rows.outputs + rows.choices] = share * weight * error;
  }
  return { loss: weight * parts.valueLoss, gradient, parts };
}

/** The sum of its rows' last outputs. */
export function stateValue(rows: DecisionRows, decision: number, outputs: Float32Array): number {
  let value = 0;
  for (let row = rows.bounds[decision]; row < rows.bounds[decision + 1]; row++)
    value += outputs[row * rows.outputs + rows.choices];
  return value;
}
