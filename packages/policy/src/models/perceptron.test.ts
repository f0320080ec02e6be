import { describeWith } from "@redoubt/runner/testing/bundles";
import { DecisionRows, Random, streamWords } from "@redoubt/sim-core";
import { rowsWith } from "../testing/rows.ts";
import { openModel } from "./architectures.ts";
import { initialPerceptron, parameterCount } from "./perceptron-weights.ts";
import { configureNativeBackend, useBackend } from "./tensorflow.ts";

const random = new Random(streamWords(0, 0, "test", 1));
const noise = (length) => Float32Array.from({ length }, () => 2 * random.next() - 1);
const sizes = [5, 8, 7, 3];
const weightsOf = (shape) => ({ ...shape, parameters: noise(parameterCount(shape)) });
const KINDS = [{}, { pooling: true }, { memory: 2 }, { memory: 3, pooling: true }].map((kind) => [
  kind,
  weightsOf({ sizes, ...kind }),
]);

/** For each decision, its seat and how many rows it has. */
function decisionsOf(decisions) {
  const rows = new DecisionRows(5, 2);
  for (const [seat, count] of decisions) {
    rows.seats[rows.count] = seat;
    rows.addRows(noise(5 * count), new Int32Array(2 * count));
  }
  return rows;
}

const features = decisionsOf([0, 1, 0, 0, 1].map((seat) => [seat, 2 + seat]));
const halfSquares = (outputs) => ({
  loss: outputs.reduce((sum, value) => sum + (value * value) / 2, 0),
  gradient: outputs.slice(),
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

test.each(KINDS)(
  "with %j, decisions in passes get the bits that they get in turn",
  async (kind) => {
    const wide = weightsOf({ sizes: [5, 2048, 3], ...kind });
    const many = decisionsOf(Array.from({ length: 150 }, (_, index) => [index % 7, 30]));
    await withModel("wasm", wide, (model) => {
      const one = new DecisionRows(5, 2);
      const inTurn = Array.from({ length: many.count }, (_, decision) => {
        one.clear();
        one.addCopy(many, decision);
        return [...model.forward(one)];
      });
      model.resetMemory();
      expect([...model.forward(many)]).toEqual(inTurn.flat());
    });
  },
);

test.each(KINDS)("with %j, a row hears only those that it should", async (kind, weights) => {
  const before = await withModel("wasm", weights, (model) => model.forward(features));
  const nudged = Object.assign(new DecisionRows(5, 2), structuredClone(features));
  nudged.features.fill(3, 0, 5);
  const after = await withModel("wasm", weights, (model) => model.forward(nudged));
  const changed = Array.from({ length: 12 }, (_, row) => row).filter(
    (row) => before[3 * row] !== after[3 * row],
  );
  const sameRow = kind.memory ? [0, 5, 7] : [0];
  expect(changed).toEqual(kind.pooling ? sameRow.flatMap((row) => [row, row + 1]) : sameRow);
});

test.each(KINDS)("with %j, the gradient matches finite differences", async (_, weights) => {
  await withModel("wasm", weights, (model) => {
    const gradient = model.gradient(features, halfSquares);
    const lossWith = (cell, change) => {
      model.parameters = weights.parameters.with(cell, weights.parameters[cell] + change);
      model.resetMemory();
      return halfSquares(model.forward(features)).loss;
    };
    expect(gradient.filter((value) => Math.abs(value) > 0.5).length).toBeGreaterThan(30);
    const loss = lossWith(0, 0);
    for (const [cell, value] of gradient.entries()) {
      // They differ where a ReLU turns.
      const slopes = [1e-3, -1e-3].map((change) => (lossWith(cell, change) - loss) / change);
      expect(value).toBeGreaterThan(Math.min(...slopes) - 0.02);
      expect(value).toBeLessThan(Math.max(...slopes) + 0.02);
    }
  });
});

test("a row's outputs have the same bits whatever rows come with it", async () => {
  const wide = initialPerceptron({ sizes: [37, 64, 64, 6] }, random);
  const rows = noise(23 * 37);
  await withModel("wasm", wide, (model) => {
    const together = model.forward(rowsWith(rows, 37)).slice();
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
  await withModel("wasm", KINDS[3][1], (model) => {
    model.forward(features);
    model.parameters = model.gradient(features, halfSquares);
  });
  expect(tf.memory().numTensors).toBe(before);
});

describeWith("native backend")("both backends", () => {
  test.each(KINDS)("agree on a gradient with %j", async (_, perceptron) => {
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
