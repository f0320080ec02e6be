import { join } from "node:path";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { readSweep } from "./sweep-file.ts";

const read = (sweep) => readSweep(join(folderWith({ "sweep.json": sweep }), "sweep.json"));
const variedBy = (sweep) => read(sweep).trials.map(({ varied }) => varied);

test("a grid has every combination once, over the recipe", () => {
  const vary = { hidden: [[8], [8, 8], [8]], pooling: [false, true] };
  const { trials } = read({ recipe: { steps: 5, hidden: [99] }, vary });
  expect(trials.map(({ recipe }) => recipe)).toEqual(
    [[8], [8, 8]].flatMap((hidden) =>
      [false, true].map((pooling) => ({ steps: 5, hidden, pooling })),
    ),
  );
});

test("a random search stays within its ranges, and a larger one begins with the same trials", () => {
  const vary = { learningRate: { min: 1e-4, max: 1, log: true }, epochs: { min: 1, max: 3 } };
  const all = variedBy({ vary, trials: 200 });
  expect(variedBy({ vary, trials: 5 })).toEqual(all.slice(0, 5));
  expect(variedBy({ vary, trials: 5, searchSeed: 1 })).not.toEqual(all.slice(0, 5));
  expect(new Set(all.map(({ epochs }) => epochs))).toEqual(new Set([1, 2, 3]));
  const rates = all.map(({ learningRate }) => learningRate);
  expect(rates.filter((rate) => rate < 1e-4 || rate > 1)).toEqual([]);
  expect(rates.filter((rate) => rate < 0.01).length / rates.length).toBeCloseTo(0.5, 0.6);
});

const twenty = Array.from({ length: 20 }, (_, index) => index + 1);

test.each([
  [{}, /vary/],
  [{ vary: { learningRat: [1] } }, /unknown key "learningRat"/],
  [{ vary: { clip: [] } }, /vary.clip: must be a list of values, or a range/],
  [{ vary: { clip: [0.1, -1] } }, /clip: must be/],
  [{ vary: { clip: { min: 0.1, max: 1 } } }, /a range needs "trials"/],
  [{ vary: { clip: { min: 2, max: 1 } }, trials: 2 }, /"min" is above "max"/],
  [{ vary: { discount: { min: 0, max: 1, log: true } }, trials: 2 }, /must be above 0/],
  [{ vary: { seed: [1, 2] } }, /must be the same in every trial/],
  [{ vary: { clip: [1] }, recipe: { seed: 1 } }, /give "seeds"/],
  [{ vary: { clip: [1] }, seeds: [1, "101"] }, /101 is one of "seeds"/],
  [{ vary: { epochs: twenty, minibatches: twenty, memory: twenty } }, /over 1000 trials/],
])("%j is refused", (sweep, message) => expect(() => read(sweep)).toThrow(message));
