import { intervalOf, resampleMeans } from "@redoubt/runner";
import * as fc from "fast-check";
import { rank } from "./ranking.ts";

const NOISE = Array.from({ length: 100 }, (_, episode) => (episode % 2 === 0 ? 10 : -10));
const scored = (mean, noise = 0) => ({
  status: "ok",
  mean,
  stdev: 1,
  resampledMeans: resampleMeans(Float64Array.from(NOISE, (value) => mean + noise * value)),
});
const contendersOf = (runsByName) =>
  Object.entries(runsByName).map(([name, runs]) => ({ bundle: { name, wrappers: [] }, runs }));
const by = (better, episodes = 100) => ({ metrics: [{ figure: "score", better }], episodes });
const places = (standings) =>
  standings.map(({ submission, rank, tiedWith, status }) =>
    `${submission} ${rank ?? status} ${tiedWith ?? ""}`.trim(),
  );

test("places that cannot be told apart are marked, and equal means share a rank", () => {
  const contenders = contendersOf({
    d: [scored(-50)],
    b: [scored(-10.5, -1)],
    a: [scored(-10, 1)],
    c: [scored(-30)],
    same: [scored(-30)],
  });
  expect(places(rank(contenders, [1], by("higher")))).toEqual([
    "a 1 1",
    "b 2 1",
    "c 3 3",
    "same 3 3",
    "d 5 5",
  ]);
  expect(rank(contenders, [1], by("lower"))[0].submission).toBe("d");
});

test("opponents count by their weights, and a failed or missing run leaves an entry unranked", () => {
  const contenders = contendersOf({
    failed: [scored(0), { status: "timeout", message: "slow" }],
    missing: [scored(0), undefined],
    even: [scored(-20), scored(-20)],
    uneven: [scored(-10), scored(-40)],
  });
  expect(places(rank(contenders, [0.5, 0.5], by("higher")))).toEqual([
    "even 1 1",
    "uneven 2 2",
    "failed timeout",
    "missing missing",
  ]);
  expect(rank(contenders, [0.75, 0.25], by("higher"))[0]).toMatchObject({
    submission: "uneven",
    mean: -17.5,
    ci95: [-17.5, -17.5],
    means: [-10, -40],
  });
});

test("a tie reaches up for as long as each paired interval holds 0, copies or not", () =>
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(4), fc.integer({ min: -1, max: 1 })), { maxLength: 12 }),
      (entries) => {
        const runs = entries.map(([mean, noise]) => [scored(mean, noise)]);
        const standings = rank(contendersOf({ ...runs }), [1], by("higher"));
        const resampled = standings.map(({ submission }) => runs[submission][0].resampledMeans);
        for (const [place, { tiedWith }] of standings.entries()) {
          const isApart = (other) => {
            const [low, high] = intervalOf(
              other.map((mean, sample) => mean - resampled[place][sample]),
            );
            return low > 0 || high < 0;
          };
          expect(tiedWith).toBe(
            standings[resampled.slice(0, place).findLastIndex(isApart) + 1].rank,
          );
        }
      },
    ),
    { numRuns: 50 },
  ));

test("five episodes tell nothing apart, however far apart they fall", () => {
  const contenders = contendersOf({ a: [scored(0)], b: [scored(-50)], c: [scored(-900)] });
  expect(places(rank(contenders, [1], by("higher", 5)))).toEqual(["a 1 1", "b 2 1", "c 3 1"]);
  expect(places(rank(contenders, [1], by("higher", 6)))).toEqual(["a 1 1", "b 2 2", "c 3 3"]);
});
