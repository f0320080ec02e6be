import { MASKED } from "@redoubt/sim-core";
import * as fc from "fast-check";
import { emptyReplay, ReplayMemory } from "./replay-memory.ts";

const shape = { inputs: 2, choices: 50 };
const numbers = (length) =>
  fc.array(fc.integer({ min: -99, max: 99 }), { minLength: length, maxLength: length });
const anyTransition = fc.record({
  features: numbers(2),
  choice: fc.nat(49),
  reward: fc.integer({ min: -50, max: 50 }),
  discount: fc.constantFrom(0, 0.5),
  nextFeatures: numbers(2),
  nextActions: numbers(49).map((draws) => [0, ...draws.map((draw) => (draw > 0 ? draw : MASKED))]),
});

test("the latest transitions are kept, and each is worth its reward and the best that is allowed next", async () => {
  await fc.assert(
    fc.property(
      fc.array(anyTransition, { minLength: 1, maxLength: 9 }),
      numbers(51),
      (transitions, outputs) => {
        const memory = new ReplayMemory(emptyReplay(shape, 4), shape);
        for (const transition of transitions) memory.add(transition);
        const { features, choice, reward, discount, nextFeatures, nextActions } =
          transitions.at(-1);
        const below = (length) => {
          expect(length).toBe(Math.min(4, transitions.length));
          return (transitions.length - 1) % 4;
        };
        const gathered = memory.sample(1, { below });
        const best = Math.max(
          ...nextActions.flatMap((action, next) => (action === MASKED ? [] : outputs[next])),
        );
        expect([
          ...gathered.states.featuresFrom(0),
          ...gathered.nextStates.featuresFrom(0),
        ]).toEqual([...features, ...nextFeatures]);
        expect(gathered.targetsFor(Float32Array.from(outputs))).toEqual([
          { cell: choice, value: reward + discount * best },
        ]);
      },
    ),
  );
});
