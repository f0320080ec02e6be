import { Geometric, parseSeed, Random, streamWords } from "../index.ts";

test("the generator is SFC32", () => {
  // The algorithm as published, in exact arithmetic.
  const words = streamWords(1, 0, "test", 1);
  let [a, b, c, counter] = [...new Uint32Array(words)].map(BigInt);
  const low = (value) => BigInt.asUintN(32, value);
  const random = new Random(words);
  for (let draw = 0; draw < 1000; draw++) {
    const result = low(a + b + counter++);
    [a, b, c] = [b ^ (b >> 9n), low(c + (c << 3n)), low(((c << 21n) | (c >> 11n)) + result)];
    expect(random.next()).toBe(Number(result) / 2 ** 32);
  }
});

test("a number and its text are one seed, and any other text is another", () => {
  const words = (seed, episode = 0, purpose = "test") =>
    streamWords(seed, episode, purpose, 2).join();
  expect(words(7)).toBe(words("7"));
  expect(words("é")).toBe(words("e\u0301"));
  expect(new Set([words(7), words("07"), words(7, 1), words(7, 0, "other"), words("")]).size).toBe(
    5,
  );
  expect(["7", "-1.5", "007", "1e3", "", "12345678901234567890"].map(parseSeed)).toEqual([
    7,
    -1.5,
    "007",
    "1e3",
    "",
    "12345678901234567890",
  ]);
});

test.each([0, 0.3, 0.99, 0.9995])("runs of failures at odds %d are geometric", (failureOdds) => {
  const geometric = new Geometric(failureOdds);
  const random = new Random(streamWords(failureOdds, 0, "test", 1));
  const runs = Array.from({ length: 40_000 }, () => geometric.draw(random, 1e9));
  for (const least of [1, 2, 50, 1024, 1025, 3000]) {
    const share = runs.filter((run) => run >= least).length / runs.length;
    expect(Math.abs(share - failureOdds ** least)).toBeLessThan(0.01);
  }
});

test("a run that never ends is counted only as far as is needed", () => {
  expect(
    new Geometric(1).draw(new Random(streamWords(0, 0, "test", 1)), 5000),
  ).toBeGreaterThanOrEqual(5000);
});
