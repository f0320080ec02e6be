import { DecisionRows, MASKED } from "@redoubt/sim-core";
import * as fc from "fast-check";
import { ppoLoss } from "./loss.ts";

const weights = { clip: 0.2, entropyBonus: 0.1, valueWeight: 0.5 };

function decisionsOf(choices, ...actionLists) {
  const decisions = new DecisionRows(1, choices);
  for (const actions of actionLists) {
    const row = decisions.add(actions.length / choices);
    decisions.actions.set(actions, row * choices);
  }
  return decisions;
}

test("worked by hand: one decision is clipped, and one is not", () => {
  const decisions = decisionsOf(3, [0, 1, MASKED], [0, 1, MASKED]);
  const outputs = Float32Array.of(0, 0, 9, 1, 0, 0, 9, -2);
  // Both now have a probability of a half, and had a quarter: the ratio is 2.
  const old = { choice: 0, logProbability: Math.log(0.25), return: 0 };
  const targets = [
    { ...old, advantage: 1 },
    { ...old, advantage: -1 },
  ];
  const { loss, gradient, parts } = ppoLoss(decisions, targets, outputs, weights);
  expect(parts).toEqual({
    policyLoss: expect.closeTo(-(1.2 - 2) / 2, 9),
    valueLoss: (1 / 2 + 4 / 2) / 2,
    entropy: expect.closeTo(Math.LN2, 9),
    approxKl: expect.closeTo(1 - Math.LN2, 9),
    clipFraction: 1,
  });
  expect(loss).toBeCloseTo(0.4 + 0.5 * 1.25 - 0.1 * Math.LN2, 9);
  expect([...gradient]).toEqual(
    [0, 0, 0, 0.25, 0.5, -0.5, 0, -0.5].map((value) => expect.closeTo(value, 6)),
  );
});

test("the gradient matches finite differences", async () => {
  const decisions = decisionsOf(2, [0, 1, 2, MASKED, 4, 5], [0, 1]);
  const number = (limit) =>
    fc.integer({ min: -100, max: 100 }).map((value) => (limit * value) / 100);
  const target = fc.record({
    choice: fc.nat(1),
    logProbability: number(1).map((value) => value - 1.2),
    advantage: number(2),
    return: number(2),
  });
  await fc.assert(
    fc.property(
      fc.array(number(1), { minLength: 12, maxLength: 12 }),
      fc.tuple(target, target),
      (outputs, targets) => {
        const { gradient } = ppoLoss(decisions, targets, outputs, weights);
        const lossWith = (cell, change) =>
          ppoLoss(decisions, targets, outputs.with(cell, outputs[cell] + change), weights).loss;
        for (const [cell, value] of gradient.entries()) {
          expect(value).toBeCloseTo((lossWith(cell, 1e-7) - lossWith(cell, -1e-7)) / 2e-7, 4);
        }
      },
    ),
  );
});
