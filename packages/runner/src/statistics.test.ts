import { streamFor } from "@redoubt/sim-core/testing/conformance";
import { canTellApart, intervalOf, resampleMeans } from "./statistics.ts";

const random = streamFor("statistics");
const uniform = (length) => Float64Array.from({ length }, () => random.next());

test("the interval holds the true mean about 95 times in 100", () => {
  const hits = Array.from({ length: 400 }, () => intervalOf(resampleMeans(uniform(60)))).filter(
    ([low, high]) => low < 0.5 && 0.5 < high,
  );
  expect(hits.length / 400).toBeGreaterThan(0.9);
  expect(hits.length / 400).toBeLessThan(0.98);
});

test("the difference of two runs' resampled means is the paired bootstrap", () => {
  const a = uniform(100).map((score) => score * 100);
  const b = a.map((score) => score + 0.5 + random.next());
  const [ofA, ofB] = [a, b].map(resampleMeans);
  const paired = resampleMeans(b.map((score, episode) => score - a[episode]));
  for (const sample of [0, 1, 999]) expect(ofB[sample] - ofA[sample]).toBeCloseTo(paired[sample]);
  // The two intervals overlap almost wholly, and yet b is better in every episode.
  expect(intervalOf(ofB)[0]).toBeLessThan(intervalOf(ofA)[1]);
  expect([canTellApart(ofA, ofB), canTellApart(ofB, ofA), canTellApart(ofA, ofA)]).toEqual([
    true,
    true,
    false,
  ]);
});

test("the draws never change, since stored runs depend on them", () => {
  expect([...resampleMeans(Float64Array.of(0, 5, 50, 500, 5000)).subarray(0, 4)]).toEqual([
    2102, 3110, 1201, 1210,
  ]);
});
