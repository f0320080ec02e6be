import { type DecisionRows, InputError, type Random } from "@redoubt/sim-core";
import type { GradSaveFunc, Tensor } from "@tensorflow/tfjs-core";
import type { Architecture, DifferentiableModel, Objective } from "./model.ts";
import { type TensorFlow, useBackend } from "./tensorflow.ts";

export const MAX_HIDDEN_LAYERS = 8;
export const MAX_HIDDEN_UNITS = 2048;
/** What the layers of one pass hold. WASM has 2 GB in all, and never gives any back. */
const PASS_BYTES = 16 * 2 ** 20;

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
  const weights = { sizes, parameters: new Float32Array(parameterCount(sizes)) };
  const matrices = partsOf(weights).filter(({ shape }) => shape.length === 2);
  for (const [layer, { shape, values }] of matrices.entries()) {
    const bound = Math.sqrt(6 / shape[0]) * (layer === matrices.length - 1 ? 0.01 : 1);
    for (let cell = 0; cell < values.length; cell++) values[cell] = bound * (2 * random.next() - 1);
  }
  return weights;
}

export const perceptron: Architecture<Perceptron> = {
  marks: { key: "sizes", tensor: "layers.0.weight" },
  measure({ sizes, parameters }) {
    // The weights as they were read, as tensors, and as the backend packs them.
    const bytes = 3 * parameters.byteLength + PASS_BYTES;
    const choices = sizes[sizes.length - 1] - 1;
    return { inputs: sizes[0], choices, work: parameters.length, bytes };
  },
  inputsFrom: ({ inputs }) => inputs,
  open: async (weights, backend) => new PerceptronModel(await useBackend(backend), weights),
  toTensors: partsOf,
  fromTensors(find, count) {
    const misshapen = (name: string, wanted: unknown[]) =>
      new InputError(`${name}: must have the shape [${wanted}], not [${find(name).shape}]`);
    const sizes = [find("layers.0.weight").shape[0]];
    for (let layer = 0; layer < count / 2; layer++) {
      const { name, shape } = find(`layers.${layer}.weight`);
      if (shape.length !== 2 || shape[0] !== sizes[layer] || shape.includes(0))
        throw misshapen(name, [sizes[layer], " outputs"]);
      sizes.push(shape[1]);
    }
    const hidden = sizes.slice(1, -1);
    if (hidden.length > MAX_HIDDEN_LAYERS || Math.max(...hidden) > MAX_HIDDEN_UNITS) {
      const limit = `${MAX_HIDDEN_LAYERS} hidden layers of ${MAX_HIDDEN_UNITS} units`;
      throw new InputError(`is over the limit of ${limit}; use a smaller network`);
    }
    const weights = { sizes, parameters: new Float32Array(parameterCount(sizes)) };
    for (const { name, shape, values } of partsOf(weights)) {
      const given = find(name);
      if (`${given.shape}` !== `${shape}`) throw misshapen(name, shape);
      values.set(given.values);
    }
    return weights;
  },
};

/** No row's outputs depend on another row, so rows can go in passes. */
class PerceptronModel implements DifferentiableModel {
  readonly width: number;
  private tensors: Tensor[] = [];

  constructor(
    private readonly tf: TensorFlow,
    private weights: Perceptron,
  ) {
    this.width = Math.max(...weights.sizes);
    this.parameters = weights.parameters;
  }

  get parameters(): Float32Array {
    return this.weights.parameters;
  }

  set parameters(parameters: Float32Array) {
    this.tf.dispose(this.tensors);
    this.weights = { sizes: this.weights.sizes, parameters };
    this.tensors = partsOf(this.weights).map(({ shape, values }) => this.tf.tensor(values, shape));
  }

  forward(rows: DecisionRows, first = 0): Float32Array {
    const features = rows.featuresFrom(first);
    const { sizes } = this.weights;
    const [inputs, outputs] = [sizes[0], sizes[sizes.length - 1]];
    const count = features.length / inputs;
    const most = Math.ceil(PASS_BYTES / 4 / sizes.reduce((sum, size) => sum + size));
    if (count <= most) return this.pass(features);
    const all = new Float32Array(count * outputs);
    for (let row = 0; row < count; row += most)
      all.set(this.pass(features.subarray(row * inputs, (row + most) * inputs)), row * outputs);
    return all;
  }

  private pass(features: Float32Array): Float32Array {
    // Read outside `tidy`, which would search every number of its result for tensors.
    const outputs = this.tf.tidy(() => this.applyLayers(features, layer));
    const values = outputs.dataSync<"float32">();
    outputs.dispose();
    return values;
  }

  gradient(rows: DecisionRows, objective: Objective): Float32Array {
    const { tf } = this;
    const lossOf = tf.customGrad((given) => {
      const outputs = given as Tensor;
      const { loss, gradient } = objective(outputs.dataSync<"float32">());
      return { value: tf.scalar(loss), gradFunc: () => tf.tensor(gradient, outputs.shape) };
    });
    const parameters = new Float32Array(this.parameters.length);
    const parts = partsOf({ ...this.weights, parameters });
    const loss = () => lossOf(this.applyLayers(rows.featuresFrom(0), trainableLayer));
    tf.tidy(() => {
      for (const [index, gradient] of tf.grads(loss)(this.tensors).entries())
        parts[index].values.set(gradient.dataSync());
    });
    return parameters;
  }

  [Symbol.dispose](): void {
    this.tf.dispose(this.tensors);
  }

  private applyLayers(features: Float32Array, apply: Layer): Tensor {
    const { tf, tensors } = this;
    const [inputs] = this.weights.sizes;
    let flow = tf.tensor(features, [features.length / inputs, inputs]);
    for (let index = 0; index < tensors.length; index += 2) {
      const place = { isFirst: index === 0, isLast: index + 2 === tensors.length };
      flow = apply(tf, flow, tensors[index], tensors[index + 1], place);
    }
    return flow;
  }
}

type Place = { isFirst: boolean; isLast: boolean };
type Layer = (tf: TensorFlow, input: Tensor, weights: Tensor, bias: Tensor, place: Place) => Tensor;

const layer: Layer = (tf, input, weights, bias, { isLast }) =>
  tf.fused.matMul({ a: input, b: weights, bias, activation: isLast ? "linear" : "relu" });

/**
 * `layer`, with its derivative spelt out in the operations that are quick on both backends. WASM
 * multiplies with a transposition flag 10 times slower, and the native `step` takes six operations.
 */
const trainableLayer: Layer = (tf, input, weights, bias, place) => {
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
