import { DecisionRows, MASKED } from "@redoubt/sim-core";
import * as fc from "fast-check";
import { Categorical, EpsilonGreedy } from "./distributions.ts";

function softmaxOf(actions, outputs, choices) {
  const decisions = new DecisionRows(1, choices);
  decisions.add(actions.length / choices);
  decisions.actions.set(actions);
  const softmax = new Categorical();
  softmax.read(decisions, 0, Float32Array.from(outputs));
  return softmax;
}

test("one distribution spans all of a decision's rows, and their values add up", () => {
  const softmax = softmaxOf([7, MASKED, 8, 9], [0, 50, 2, Math.log(2), Math.log(5), -0.5], 2);
  expect([...softmax.actions.subarray(0, softmax.length)]).toEqual([7, 8, 9]);
  expect([...softmax.weights.subarray(0, 3)].map((weight) => weight / softmax.total)).toEqual(
    [1 / 8, 2 / 8, 5 / 8].map((share) => expect.closeTo(share, 6)),
  );
  expect(softmax.value).toBe(1.5);
  expect([0, 0.12, 0.13, 0.37, 0.38, 0.999].map((draw) => softmax.sample(draw))).toEqual([
    0, 0, 1, 1, 2, 2,
  ]);
});

test("a masked action is never chosen, however much the network wants it", async () => {
  const choice = fc.record({
    isAllowed: fc.boolean(),
    logit: fc.double({ min: -1e30, max: 1e30, noNaN: true }),
  });
  const draw = fc.double({ min: 0, max: 1, maxExcluded: true, noNaN: true });
  await fc.assert(
    fc.property(fc.array(choice, { minLength: 1 }), draw, (choices, draw) => {
      fc.pre(choices.some(({ isAllowed }) => isAllowed));
      const softmax = softmaxOf(
        choices.map(({ isAllowed }, action) => (isAllowed ? action : MASKED)),
        [...choices.map(({ logit }) => logit), 0],
        choices.length,
      );
      expect(choices[softmax.actions[softmax.sample(draw)]].isAllowed).toBe(true);
    }),
  );
});

test("ε-greedy shares its draws among the best, and explores among all that are allowed", () => {
  const decisions = new DecisionRows(1, 5);
  decisions.add(1);
  decisions.actions.set([10, MASKED, 12, 13, 14]);
  const greedy = new EpsilonGreedy(0.2);
  greedy.read(decisions, 0, Float32Array.of(3, 9, 1, 3, -2, 0));
  const counts = {};
  for (let draw = 0.005; draw < 1; draw += 0.01) {
    const action = greedy.actions[greedy.sample(draw)];
    counts[action] = (counts[action] ?? 0) + 1;
  }
  expect(counts).toEqual({ 10: 45, 12: 5, 13: 45, 14: 5 });
});
