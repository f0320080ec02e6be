import type { TensorFlow } from "@redoubt/policy";
import type { AdamOptimizer, Variable } from "@tensorflow/tfjs-core";

export interface AdamState {
  steps: number;
  /** The running means of the gradient and of its square. */
  moments: Float32Array[];
}

export function initialAdam(parameters: number): AdamState {
  return { steps: 0, moments: [new Float32Array(parameters), new Float32Array(parameters)] };
}

/** TensorFlow's Adam on one flat vector, with gradient clipping. It lasts for one learning rate. */
export class Adam {
  private readonly variable: Variable;
  private readonly optimizer: AdamOptimizer;

  constructor(
    private readonly tf: TensorFlow,
    parameters: Float32Array,
    learningRate: number,
    private readonly maxNorm: number,
  ) {
    this.variable = tf.tidy(() => tf.variable(tf.tensor1d(parameters)));
    this.optimizer = tf.train.adam(learningRate, 0.9, 0.999, 1e-5);
  }

  async restore({ steps, moments }: AdamState): Promise<void> {
    const { tf } = this;
    const tensors = [tf.scalar(steps, "int32"), ...moments.map((values) => tf.tensor1d(values))];
    await this.optimizer.setWeights(tensors.map((tensor) => ({ name: "", tensor })));
    tf.dispose(tensors);
  }

  async save(): Promise<AdamState> {
    const [steps, ...moments] = (await this.optimizer.getWeights()).map(({ tensor }) => tensor);
    const state = {
      steps: steps.dataSync()[0],
      moments: moments.map((tensor) => tensor.dataSync<"float32">()),
    };
    steps.dispose();
    return state;
  }

  /** Steps against the mean of the gradients, and returns the new parameters. */
  step(gradients: readonly Float32Array[]): Float32Array {
    const { tf, variable } = this;
    tf.tidy(() => {
      const sum = tf.addN(gradients.map((values) => tf.tensor1d(values)));
      const norm = Math.sqrt(tf.sum(tf.mul(sum, sum)).dataSync()[0]);
      const scale = Math.min(1 / gradients.length, this.maxNorm / norm);
      this.optimizer.applyGradients([{ name: variable.name, tensor: tf.mul(sum, scale) }]);
    });
    return variable.dataSync<"float32">();
  }

  dispose(): void {
    this.optimizer.dispose();
    this.variable.dispose();
  }
}
