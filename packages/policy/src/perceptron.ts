import type { Random } from "@redoubt/sim-core";
import type { GradSaveFunc, Tensor } from "@tensorflow/tfjs-core";
import type { TensorFlow } from "./tensorflow.ts";

/** A multi-layer perceptron with ReLU between its layers, as plain data. */
export interface Perceptron {
  /** The widths of the input, of each hidden layer, and of the output. */
  sizes: number[];
  /** The arrays of `partsOf`, end to end. */
  parameters: Float32Array;
}

export function parameterCount(sizes: readonly number[]): number {
  return sizes.slice(1).reduce((count, outputs, layer) => count + (sizes[layer] + 1) * outputs, 0);
}

/** Each layer's weights and then its biases, as views. */
export function partsOf({ sizes, parameters }: Perceptron) {
  let end = 0;
  const take = (name: string, shape: number[]) => {
    const start = end;
    end += shape.reduce((product, size) => product * size);
    return { name, shape, values: parameters.subarray(start, end) };
  };
  return sizes
    .slice(1)
    .flatMap((outputs, layer) => [
      take(`layers.${layer}.weight`, [sizes[layer], outputs]),
      take(`layers.${layer}.bias`, [outputs]),
    ]);
}

/** He's uniform weights, but nearly zero in the last layer, so that every action starts as likely. */
export function initialPerceptron(sizes: number[], random: Random): Perceptron {
  const perceptron = { sizes, parameters: new Float32Array(parameterCount(sizes)) };
  const matrices = partsOf(perceptron).filter(({ shape }) => shape.length === 2);
  for (const [layer, { shape, values }] of matrices.entries()) {
    const bound = Math.sqrt(6 / shape[0]) * (layer === matrices.length - 1 ? 0.01 : 1);
    for (let cell = 0; cell < values.length; cell++) values[cell] = bound * (2 * random.next() - 1);
  }
  return perceptron;
}

/** A loss, and its derivative by each of the outputs that it was computed from. */
export type Objective = (outputs: Float32Array) => { loss: number; gradient: Float32Array };

/** What the layers of one pass hold. WASM has 2 GB in all, and never gives any back. */
export const PASS_BYTES = 16 * 2 ** 20;

/** A perceptron on the current backend: the one definition that training and scoring both run. */
export class Model {
  private readonly tensors: Tensor[];

  constructor(
    private readonly tf: TensorFlow,
    readonly perceptron: Perceptron,
  ) {
    this.tensors = partsOf(perceptron).map(({ shape, values }) => tf.tensor(values, shape));
  }

  /** A row of outputs for each row of features. No row depends on another, so they can go in passes. */
  predict(features: Float32Array): Float32Array {
    const { sizes } = this.perceptron;
    const [inputs, width] = [sizes[0], sizes[sizes.length - 1]];
    const rows = features.length / inputs;
    const rowBytes = sizes.reduce((sum, size) => sum + size) * Float32Array.BYTES_PER_ELEMENT;
    const passRows = Math.ceil(PASS_BYTES / rowBytes);
    if (rows <= passRows) return this.pass(features);
    const outputs = new Float32Array(rows * width);
    for (let row = 0; row < rows; row += passRows)
      outputs.set(
        this.pass(features.subarray(row * inputs, (row + passRows) * inputs)),
        row * width,
      );
    return outputs;
  }

  private pass(features: Float32Array): Float32Array {
    // Read outside `tidy`, which would search every number of its result for tensors.
    const outputs = this.tf.tidy(() => this.forward(features, layer));
    const values = outputs.dataSync<"float32">();
    outputs.dispose();
    return values;
  }

  /** The derivative of the objective by each parameter. */
  gradient(features: Float32Array, objective: Objective): Float32Array {
    const { tf, perceptron } = this;
    const lossOf = tf.customGrad((given) => {
      const outputs = given as Tensor;
      const { loss, gradient } = objective(outputs.dataSync<"float32">());
      return { value: tf.scalar(loss), gradFunc: () => tf.tensor(gradient, outputs.shape) };
    });
    const parameters = new Float32Array(perceptron.parameters.length);
    const parts = partsOf({ sizes: perceptron.sizes, parameters });
    tf.tidy(() => {
      const gradients = tf.grads(() => lossOf(this.forward(features, trainableLayer)));
      for (const [index, gradient] of gradients(this.tensors).entries()) {
        parts[index].values.set(gradient.dataSync());
      }
    });
    return parameters;
  }

  dispose(): void {
    this.tf.dispose(this.tensors);
  }

  private forward(features: Float32Array, apply: typeof layer): Tensor {
    const { tf, tensors } = this;
    const [inputs] = this.perceptron.sizes;
    let flow = tf.tensor(features, [features.length / inputs, inputs]);
    for (let index = 0; index < tensors.length; index += 2) {
      const place = { isFirst: index === 0, isLast: index + 2 === tensors.length };
      flow = apply(tf, flow, tensors[index], tensors[index + 1], place);
    }
    return flow;
  }
}

function layer(
  tf: TensorFlow,
  input: Tensor,
  weights: Tensor,
  bias: Tensor,
  { isLast }: { isFirst: boolean; isLast: boolean },
): Tensor {
  return tf.fused.matMul({ a: input, b: weights, bias, activation: isLast ? "linear" : "relu" });
}

/**
 * `layer`, with its derivative spelt out in the operations that are quick on both backends. WASM
 * multiplies with a transposition flag 10 times slower, and the native `step` takes six operations.
 */
const trainableLayer: typeof layer = (tf, input, weights, bias, place) => {
  const apply = tf.customGrad((...given) => {
    const value = layer(tf, input, weights, bias, place);
    (given.at(-1) as GradSaveFunc)([input, value]);
    const gradFunc = (byValue: Tensor, [input, value]: Tensor[]) => {
      const bySum = place.isLast ? byValue : tf.mul(byValue, tf.minimum(tf.mul(value, 1e30), 1));
      return [
        tf.matMul(tf.transpose(input), bySum),
        tf.reshape(tf.matMul(tf.ones([1, input.shape[0]]), bySum), bias.shape),
        ...(place.isFirst ? [] : [tf.matMul(bySum, tf.transpose(weights))]),
      ];
    };
    return { value, gradFunc };
  });
  return apply(weights, bias, ...(place.isFirst ? [] : [input]));
};
