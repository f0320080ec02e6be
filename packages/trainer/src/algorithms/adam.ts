import type { TensorFlow } from "@redoubt/policy";

export interface AdamState {
  steps: number;
  /** The running means of the gradient and of its square. */
  moments: Float32Array[];
}

export function initialAdam(parameters: number): AdamState {
  return { steps: 0, moments: [new Float32Array(parameters), new Float32Array(parameters)] };
}

/** TensorFlow's Adam on one flat vector, with gradient clipping. It lasts for one learning rate. */
export async function openAdam(
  tf: TensorFlow,
  parameters: Float32Array,
  adam: AdamState,
  { learningRate, maxGradientNorm }: { learningRate: number; maxGradientNorm: number },
) {
  const variable = tf.tidy(() => tf.variable(tf.tensor1d(parameters)));
  const optimizer = tf.train.adam(learningRate, 0.9, 0.999, 1e-5);
  const saved = [tf.scalar(adam.steps, "int32"), ...adam.moments.map((each) => tf.tensor1d(each))];
  await optimizer.setWeights(saved.map((tensor) => ({ name: "", tensor })));
  tf.dispose(saved);

  return {
    /** Steps against the mean of the gradients, and returns the new parameters. */
    step(gradients: readonly Float32Array[]): Float32Array {
      tf.tidy(() => {
        const sum = tf.addN(gradients.map((values) => tf.tensor1d(values)));
        const norm = Math.sqrt(tf.sum(tf.mul(sum, sum)).dataSync()[0]);
        const scale = Math.min(1 / gradients.length, maxGradientNorm / norm);
        optimizer.applyGradients([{ name: variable.name, tensor: tf.mul(sum, scale) }]);
      });
      return variable.dataSync<"float32">();
    },
    async save(): Promise<AdamState> {
      const [count, ...moments] = (await optimizer.getWeights()).map(({ tensor }) => tensor);
      const [steps] = count.dataSync();
      count.dispose();
      return { steps, moments: moments.map((tensor) => tensor.dataSync<"float32">()) };
    },
    [Symbol.dispose](): void {
      optimizer.dispose();
      variable.dispose();
    },
  };
}
