import type { Random } from "@redoubt/sim-core";

/** A multi-layer perceptron with ReLU between its layers, which is applied to each row. */
export interface PerceptronShape {
  /** The widths of the input, of each hidden layer, and of the output. */
  sizes: number[];
  /** How many numbers each row remembers from one decision to the next. They add to the first hidden layer. */
  memory?: number;
  /** Whether the second layer also gets the sum of the first over all the rows of the decision. */
  pooling?: boolean;
}

/** Plain data. */
export interface Perceptron extends PerceptronShape {
  /** The arrays of `partsOf`, end to end. */
  parameters: Float32Array;
}

/** The pooled sum is multiplied by this, to be of the size of one row. */
export const POOLING_SCALE = 1 / 16;

function shapesOf({ sizes, memory, pooling }: PerceptronShape) {
  const shapes: Record<string, number[]> = {};
  for (let layer = 0; layer + 1 < sizes.length; layer++) {
    shapes[`layers.${layer}.weight`] = [sizes[layer], sizes[layer + 1]];
    shapes[`layers.${layer}.bias`] = [sizes[layer + 1]];
  }
  if (memory) {
    shapes["memory.in.weight"] = [sizes[1], 2 * memory];
    shapes["memory.in.bias"] = [2 * memory];
    shapes["memory.out.weight"] = [memory, sizes[1]];
  }
  if (pooling) shapes["pooling.weight"] = [sizes[1], sizes[2]];
  return Object.entries(shapes);
}

const sizeOf = (shape: readonly number[]) => shape.reduce((product, size) => product * size);

export const parameterCount = (shape: PerceptronShape) =>
  shapesOf(shape).reduce((count, [, each]) => count + sizeOf(each), 0);

/** Each layer's weights and then its biases, and then those of memory and pooling, as views. */
export function partsOf(weights: Perceptron) {
  let end = 0;
  return shapesOf(weights).map(([name, shape]) => {
    end += sizeOf(shape);
    return { name, shape, values: weights.parameters.subarray(end - sizeOf(shape), end) };
  });
}

/** The gates start so that the units forget in 2 to 50 decisions. */
const SLOWEST_GATE = -4;

/**
 * He's uniform weights. They are nearly zero in the last layer, so that every action starts as
 * likely, and where memory and pooling join in.
 */
export function initialPerceptron(shape: PerceptronShape, random: Random): Perceptron {
  const { sizes, memory = 0 } = shape;
  const weights = { ...shape, parameters: new Float32Array(parameterCount(shape)) };
  const quiet = [`layers.${sizes.length - 2}.weight`, "memory.out.weight", "pooling.weight"];
  for (const { name, shape, values } of partsOf(weights)) {
    if (name === "memory.in.bias")
      for (let unit = 0; unit < memory; unit++) values[unit] = (SLOWEST_GATE * unit) / memory;
    if (shape.length < 2) continue;
    const bound = Math.sqrt(6 / shape[0]) * (quiet.includes(name) ? 0.01 : 1);
    for (let cell = 0; cell < values.length; cell++) values[cell] = bound * (2 * random.next() - 1);
  }
  return weights;
}
