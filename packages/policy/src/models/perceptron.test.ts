import { describeWith } from "@redoubt/runner/testing/bundles";
import { Random, streamWords } from "@redoubt/sim-core";
import { rowsWith } from "../testing/rows.ts";
import { openModel } from "./architectures.ts";
import { initialPerceptron, parameterCount } from "./perceptron.ts";
import { configureNativeBackend, useBackend } from "./tensorflow.ts";

const random = new Random(streamWords(0, 0, "test", 1));
const noise = (length) => Float32Array.from({ length }, () => 2 * random.next() - 1);
const sizes = [5, 8, 7, 3];
const perceptron = { sizes, parameters: noise(parameterCount(sizes)) };
const features = rowsWith(noise(11 * 5), 5);
const halfSquares = (outputs) => ({
  loss: outputs.reduce((sum, value) => sum + (value * value) / 2, 0),
  gradient: outputs,
});

async function withModel(backend, given, use) {
  using model = await openModel(given, backend);
  return use(model);
}

test("a network worked by hand", async () => {
  // Hidden: relu(1·1 + 2·3 + 0.5) = 7.5 and relu(1·-2 + 2·-4 + 1) = 0. Output: 7.5·2 + 0·9 - 20.
  const parameters = Float32Array.of(1, -2, 3, -4, 0.5, 1, 2, 9, -20);
  const outputs = await withModel("wasm", { sizes: [2, 2, 1], parameters }, (model) =>
    model.forward(rowsWith([1, 2], 2)),
  );
  expect([...outputs]).toEqual([-5]);
});

test("rows that take several passes get the bits that each gets alone", async () => {
  const wide = { sizes: [5, 2048, 3], parameters: noise(parameterCount([5, 2048, 3])) };
  const many = noise(4101 * 5);
  await withModel("wasm", wide, (model) => {
    const alone = Array.from({ length: 4101 }, (_, row) => [
      ...model.forward(rowsWith(many.subarray(5 * row, 5 * row + 5), 5)),
    ]);
    expect([...model.forward(rowsWith(many, 5))]).toEqual(alone.flat());
  });
});

test("the gradient matches finite differences", async () => {
  const gradient = await withModel("wasm", perceptron, (model) =>
    model.gradient(features, halfSquares),
  );
  const lossWith = (cell, change) => {
    const parameters = perceptron.parameters.with(cell, perceptron.parameters[cell] + change);
    return withModel(
      "wasm",
      { sizes, parameters },
      (model) => halfSquares(model.forward(features)).loss,
    );
  };
  expect(gradient.filter((value) => Math.abs(value) > 0.5).length).toBeGreaterThan(30);
  for (const [cell, value] of gradient.entries()) {
    const slope = ((await lossWith(cell, 1e-3)) - (await lossWith(cell, -1e-3))) / 2e-3;
    expect(value).toBeCloseTo(slope, 1);
  }
});

test("a row's outputs have the same bits whatever rows come with it", async () => {
  const wide = initialPerceptron([37, 64, 64, 6], random);
  const rows = noise(23 * 37);
  await withModel("wasm", wide, (model) => {
    const together = model.forward(rowsWith(rows, 37));
    for (let first = 0; first < 23; first++) {
      expect(model.forward(rowsWith(rows.subarray(first * 37), 37))).toEqual(
        together.subarray(first * 6),
      );
    }
  });
});

test("no tensor is left behind", async () => {
  const tf = await useBackend("wasm");
  const before = tf.memory().numTensors;
  await withModel("wasm", perceptron, (model) => {
    model.forward(features);
    model.parameters = model.gradient(features, halfSquares);
  });
  expect(tf.memory().numTensors).toBe(before);
});

describeWith("native backend")("both backends", () => {
  test("agree on a gradient", async () => {
    configureNativeBackend();
    const gradientOn = (backend) =>
      withModel(backend, perceptron, (model) => model.gradient(features, halfSquares));
    const native = await gradientOn("native");
    expect((await useBackend("native")).getBackend()).toBe("tensorflow");
    for (const [cell, value] of (await gradientOn("wasm")).entries()) {
      expect(native[cell]).toBeCloseTo(value, 3);
    }
  });
});
