import { estimateOf } from "./interval.ts";

test.each([
  [2, 12.706],
  [3, 4.303],
  [5, 2.776],
  [31, 2.042],
])("the interval of %i values spans %f standard errors each way, as in tables of t", (count, t) => {
  // Their mean is 1, and so is its standard error.
  const values = Array.from({ length: count }, (_, index) => (index === 0 ? count : 0));
  const ci95 = [1 - t, 1 + t].map((bound) => expect.closeTo(bound, 2));
  expect(estimateOf(values)).toEqual({ mean: 1, ci95 });
});

test("one value has no interval", () => expect(estimateOf([3])).toEqual({ mean: 3 }));
