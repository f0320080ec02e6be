import * as fc from "fast-check";
import { estimateAdvantages } from "./advantages.ts";

test("worked by hand, for two seats and an action of two ticks", () => {
  const experience = {
    seats: [0, 1, 0, 1, 0],
    ticks: [0, 0, 1, 2, 3],
    values: [1, 0, 2, 8, 4],
    rewards: [1, 1, -1, 0, 8],
  };
  // Seat 0, backwards: 8 - 4 = 4; -1 + 4/4 - 2 + 4/16 = -1.75; 1 + 2/2 - 1 - 1.75/4 = 0.5625.
  // Seat 1: 0 - 8 = -8; 1 + 8/4 - 0 - 8/16 = 2.5.
  expect([...estimateAdvantages(experience, 0.5, 0.5)]).toEqual([0.5625, 2.5, -1.75, -8, 4]);
});

test("with nothing discounted, an advantage is the rewards to come less the value", async () => {
  const decision = fc.tuple(fc.integer({ min: -9, max: 9 }), fc.integer({ min: -9, max: 9 }));
  await fc.assert(
    fc.property(fc.array(decision), (decisions) => {
      const [values, rewards] = [0, 1].map((part) => decisions.map((pair) => pair[part]));
      const experience = {
        seats: values.map(() => 0),
        ticks: values.map((_, at) => 3 * at),
        values,
        rewards,
      };
      const expected = values.map((value, at) => rewards.slice(at).reduce((a, b) => a + b) - value);
      expect([...estimateAdvantages(experience, 1, 1)]).toEqual(expected);
    }),
  );
});
