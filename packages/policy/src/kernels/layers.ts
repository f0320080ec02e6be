// What networks are built of, each with its derivative.

import type { Tensor } from "@tensorflow/tfjs-core";
import { type Given, runKernel, type TensorFlow } from "./kernels.ts";

export function dense(tf: TensorFlow, given: Given<"dense">): Tensor {
  const { x, weights, bias } = given;
  return runKernel(tf, "dense", given, { x, weights, ...(bias && { bias }) });
}

/** For each owner, the sum of its rows times `scale`. */
export function pool(tf: TensorFlow, given: Required<Given<"sumRows">>, scale: number): Tensor {
  const { x, owners } = given;
  return tf.customGrad(() => ({
    value: tf.mul(runKernel(tf, "sumRows", given), scale),
    gradFunc: (bySums: Tensor) => runKernel(tf, "spreadRows", { x: tf.mul(bySums, scale), owners }),
  }))(x);
}

/** TensorFlow asks only for the derivatives that lead to a parameter. */
export function registerGradients(tf: TensorFlow): void {
  if (tf.getGradient("dense")) return;
  tf.registerGradient({
    kernelName: "dense",
    inputsToSave: ["x", "weights"],
    outputsToSave: [true],
    gradFunc(byOutput, [x, weights, value], given) {
      const { bias, owners, relu } = given as unknown as Given<"dense">;
      const byValue = byOutput as Tensor;
      const bySum = relu ? runKernel(tf, "reluGradient", { byValue, value }) : byValue;
      const shape = bias?.shape ?? [];
      const count = owners ? shape[0] : 1;
      return {
        x: () => dense(tf, { x: bySum, weights: tf.transpose(weights) }),
        weights: () => runKernel(tf, "weightGradient", { x, bySum }),
        bias: () => tf.reshape(runKernel(tf, "sumRows", { x: bySum, owners, count }), shape),
      };
    },
  });
}
