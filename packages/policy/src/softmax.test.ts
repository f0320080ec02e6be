import { DecisionRows, MASKED } from "@redoubt/sim-core";
import * as fc from "fast-check";
import { Softmax } from "./softmax.ts";

function answerTo(actions, outputs, choices) {
  const decisions = new DecisionRows(1, choices);
  decisions.add(actions.length / choices);
  decisions.actions.set(actions);
  const answer = new Softmax();
  answer.read(decisions, 0, Float32Array.from(outputs));
  return answer;
}

test("one distribution spans all of a decision's rows, and their values add up", () => {
  const answer = answerTo([7, MASKED, 8, 9], [0, 50, 2, Math.log(2), Math.log(5), -0.5], 2);
  expect([...answer.actions.subarray(0, answer.length)]).toEqual([7, 8, 9]);
  expect([...answer.odds.subarray(0, 3)]).toEqual(
    [1 / 8, 2 / 8, 5 / 8].map((odds) => expect.closeTo(odds, 6)),
  );
  expect(answer.value).toBe(1.5);
  expect([0, 0.12, 0.13, 0.37, 0.38, 0.999].map((draw) => answer.pick(draw))).toEqual([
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
      const answer = answerTo(
        choices.map(({ isAllowed }, action) => (isAllowed ? action : MASKED)),
        [...choices.map(({ logit }) => logit), 0],
        choices.length,
      );
      expect(choices[answer.actions[answer.pick(draw)]].isAllowed).toBe(true);
    }),
  );
});
