import { Softmax } from "@redoubt/policy";
import type { DecisionRows } from "@redoubt/sim-core";
import type { Settings } from "../settings.ts";

/** What one decision is trained towards. */
export interface Target {
  /** Which of its unmasked choices was made, and how likely that was at the time. */
  choice: number;
  logOdds: number;
  advantage: number;
  return: number;
}

export type LossWeights = Pick<Settings, "clip" | "entropyBonus" | "valueWeight">;

/** Means over the decisions, under CleanRL's names. */
export interface LossParts {
  policyLoss: number;
  valueLoss: number;
  entropy: number;
  approxKl: number;
  clipFraction: number;
}

const answer = new Softmax();

/**
 * The loss of Schulman et al. (2017), equation 9, and its derivative by each output of the network.
 * TensorFlow takes it from there. DecisionRows differ in length, which its WASM backend cannot express.
 */
export function ppoLoss(
  decisions: DecisionRows,
  targets: readonly Target[],
  outputs: Float32Array,
  { clip, entropyBonus, valueWeight }: LossWeights,
): { loss: number; gradient: Float32Array; parts: LossParts } {
  const parts = { policyLoss: 0, valueLoss: 0, entropy: 0, approxKl: 0, clipFraction: 0 };
  const gradient = new Float32Array(outputs.length);
  const share = 1 / targets.length;

  for (let decision = 0; decision < targets.length; decision++) {
    const target = targets[decision];
    const { choice, advantage } = target;
    answer.read(decisions, decision, outputs);
    const { length, cells, odds, logOdds, value } = answer;

    const logRatio = logOdds[choice] - target.logOdds;
    const ratio = Math.exp(logRatio);
    const clipped = Math.min(Math.max(ratio, 1 - clip), 1 + clip);
    const surrogate = Math.min(ratio * advantage, clipped * advantage);
    const valueError = value - target.return;
    let entropy = 0;
    for (let index = 0; index < length; index++) entropy -= odds[index] * logOdds[index];

    parts.policyLoss -= share * surrogate;
    parts.valueLoss += (share * valueError * valueError) / 2;
    parts.entropy += share * entropy;
    parts.approxKl += share * (ratio - 1 - logRatio);
    parts.clipFraction += share * +(clipped !== ratio);

    // Where the clipped term is the smaller, the surrogate is flat.
    const byLogOdds = surrogate < ratio * advantage ? 0 : -ratio * advantage;
    for (let index = 0; index < length; index++) {
      const ofSurrogate = byLogOdds * (+(index === choice) - odds[index]);
      const ofEntropy = entropyBonus * odds[index] * (logOdds[index] + entropy);
      gradient[cells[index]] = share * (ofSurrogate + ofEntropy);
    }
    for (let row = decisions.bounds[decision]; row < decisions.bounds[decision + 1]; row++) {
      gradient[row * decisions.outputs + decisions.choices] = share * valueWeight * valueError;
    }
  }
  const loss = parts.policyLoss + valueWeight * parts.valueLoss - entropyBonus * parts.entropy;
  return { loss, gradient, parts };
}
