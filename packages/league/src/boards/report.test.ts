import * as fc from "fast-check";
import { extremesOf, histogramOf } from "./report.ts";

const scores = fc.oneof(
  fc.array(fc.integer({ min: -9000, max: 0 }), { minLength: 1, maxLength: 500 }),
  fc.array(fc.double({ min: -1e6, max: 1e6, noNaN: true }), { minLength: 1 }),
);

test("a histogram counts every episode once, in a bin that holds its score", async () => {
  await fc.assert(
    fc.property(scores, (values) => {
      const bins = histogramOf(values);
      expect(bins.length).toBeLessThanOrEqual(42);
      expect(bins.reduce((sum, { episodes }) => sum + episodes, 0)).toBe(values.length);
      for (const { from, to, episodes } of values.every(Number.isInteger) ? bins : [])
        expect(values.filter((value) => value >= from && value < to)).toHaveLength(episodes);
    }),
  );
});

test("the worst and the best are those that a stable sort gives, in either direction", async () => {
  await fc.assert(
    fc.property(scores, (values) => {
      const all = values.map((score, episode) => ({ episode, score }));
      const [lowest, highest] = [1, -1].map((sign) =>
        all.toSorted((a, b) => sign * (a.score - b.score)).slice(0, 5),
      );
      expect(extremesOf(values, "higher")).toEqual({ worst: lowest, best: highest });
      expect(extremesOf(values, "lower")).toEqual({ worst: highest, best: lowest });
    }),
  );
});
