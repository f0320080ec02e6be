import { Random, streamWords } from "@redoubt/sim-core";
import * as fc from "fast-check";
import { useBackend } from "../models/tensorflow.ts";
import { decay } from "./decay.ts";
import { KERNELS, runKernel } from "./kernels.ts";

const size = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 10, max: 140 }));
const sizes = fc.record({ rows: size, inputs: size, outputs: size, relu: fc.boolean() });

/** Calls `check` with a source of matrices, about half of whose numbers are 0. */
async function forAnySizes(check) {
  const tf = await useBackend("wasm");
  const random = new Random(streamWords(0, 0, "kernels", 1));
  const matrix = (...shape) => {
    const length = shape.reduce((product, each) => product * each);
    const draw = () => (random.chance(0.5) ? 0 : 2 * random.next() - 1);
    return tf.tensor(Float32Array.from({ length }, draw), shape);
  };
  const ownersOf = (length) => tf.tensor1d(Int32Array.from({ length }, () => random.below(3)));
  const compare = (name, given, wanted = KERNELS[name].standard(tf, given), tolerance = 0) => {
    const fused = runKernel(tf, name, given);
    expect(fused.shape).toEqual(wanted.shape);
    expect(tf.max(tf.abs(tf.sub(fused, wanted))).dataSync()[0]).toBeLessThanOrEqual(tolerance);
  };
  fc.assert(
    fc.property(sizes, (given) =>
      tf.tidy(() => check({ tf, matrix, ownersOf, compare, ...given })),
    ),
    { numRuns: 150 },
  );
}

test("a layer has the very bits of the backend's own, so stored policies keep their scores", () =>
  forAnySizes(({ matrix, compare, rows, inputs, outputs, relu }) => {
    const given = { x: matrix(rows, inputs), weights: matrix(inputs, outputs), relu };
    compare("dense", { ...given, bias: matrix(outputs) });
    compare("dense", given);
  }));

test("the other kernels agree with the backend's operations", () =>
  forAnySizes(({ tf, matrix, ownersOf, compare, rows, inputs, outputs, relu }) => {
    const [x, bySum, owners] = [matrix(rows, inputs), matrix(rows, outputs), ownersOf(rows)];
    const [weights, bias] = [matrix(inputs, outputs), matrix(3, outputs)];
    compare("dense", { x, weights, bias, owners, relu }, undefined, 1e-5);
    compare("weightGradient", { x, bySum }, undefined, 1e-5);
    compare("reluGradient", { byValue: bySum, value: tf.relu(matrix(rows, outputs)) });
    compare("spreadRows", { x: bias, owners });
    compare("sumRows", { x, count: 1 }, undefined, 1e-5);
    // This backend has no sums by segment.
    const members = tf.cast(tf.oneHot(owners, 3), "float32");
    compare("sumRows", { x, owners, count: 3 }, tf.matMul(members, x, true), 1e-5);
  }));

test("decay is the exponential to 15 digits", () => {
  fc.assert(
    fc.property(fc.double({ min: 0, max: 39.99, noNaN: true }), (amount) => {
      expect(Math.abs(decay(amount) / Math.exp(-amount) - 1)).toBeLessThan(1e-15);
    }),
  );
  expect([0, 40, Infinity, Number.NaN].map(decay)).toEqual([1, 0, 0, Number.NaN]);
});
