import * as fc from "fast-check";
import { claimPattern, readOwnerTag, teamFinder } from "./checks/claims.ts";
import { excerpt, secretsIn } from "./checks/excerpt.ts";
import { pointsOf, ranked } from "./points.ts";
import { instantOf, nextCheck, opensAt } from "./schedule.ts";

describe("claims", () => {
  const ownerOf = (text) => teamFinder(["red", "Kings", "Émile"])(readOwnerTag(text));

  test.each([
    ["<owner>red</owner><owner>Kings</owner>", "red"],
    ["<owner>green</owner> <owner>red</owner>", null],
    ["</owner><owner>\r\n kINGS\t</owner>", "Kings"],
    ["<owner><owner>red</owner>", null],
    ["<owner>\u212aings</owner>", null],
    ["<owner>E\u0301MILE</owner>", "Émile"],
    ["<owner></owner>", null],
    ["<owner>red", null],
  ])("%j belongs to %s", (text, owner) => expect(ownerOf(text)).toBe(owner));

  test("the tag reads as the lazy pattern does", async () => {
    const byPattern = await claimPattern("(?s)<owner>(.*?)</owner>");
    const pieces = fc.array(fc.constantFrom("<owner>", "</owner>", "red", "\n", "<", "é😀"));
    await fc.assert(
      fc.property(pieces, (parts) => {
        expect(readOwnerTag(parts.join("")) || undefined).toBe(byPattern(parts.join("")));
      }),
    );
  });

  test("an excerpt is short, printable and free of passwords", async () => {
    const text = fc.string({ unit: "binary", maxLength: 400, size: "max" });
    await fc.assert(
      fc.property(text, text, (before, after) => {
        const kept = excerpt(
          `${before}hunter2${after}`,
          secretsIn({ ftp: { password: "hunter2" } }),
        );
        expect(kept.length).toBeLessThanOrEqual(256);
        expect(kept).not.toMatch(/hunt|[\p{Cc}\p{Bidi_Control}]/u);
      }),
    );
  });
});

describe("points", () => {
  const result = fc.record({
    target: fc.constantFrom("a", "b", "c"),
    value: fc.nat(100),
    optional: fc.boolean(),
    reason: fc.constantFrom(null, null, "timeout"),
    owner: fc.constantFrom(null, "red", "blue"),
  });

  test("a team gets the values of what it owns and is up, on targets with all required services up", async () => {
    await fc.assert(
      fc.property(fc.array(result), (results) => {
        const isEligible = (name) =>
          results.every(({ target, optional, reason }) => target !== name || optional || !reason);
        const due = (team) =>
          results
            .filter(({ target, reason, owner }) => owner === team && !reason && isEligible(target))
            .reduce((sum, { value }) => sum + value, 0);
        expect(Object.fromEntries(pointsOf(["red", "blue"], results))).toEqual({
          red: due("red"),
          blue: due("blue"),
        });
      }),
    );
  });

  test("a rank is one more than the number of teams ahead", async () => {
    await fc.assert(
      fc.property(fc.array(fc.nat(4)), (totals) => {
        const ranking = ranked(new Map(totals.map((total, team) => [team, total])));
        expect(ranking.map(({ total }) => total)).toEqual(totals.toSorted((a, b) => b - a));
        for (const { rank, total } of ranking)
          expect(rank).toBe(1 + totals.filter((other) => other > total).length);
      }),
    );
  });
});

describe("instants", () => {
  const schedule = { start: 5000, end: null, period: 30, margin: 10 };
  const seed = Buffer.from("secret");

  test.each([
    ["over the window", 0],
    ["over the time left after a restart", 8],
  ])("are uniform %s", (_, passed) => {
    const counts = new Map();
    const [draws, places] = [12_000, 20 - passed];
    for (let round = 0; round < draws; round++) {
      const opens = opensAt(schedule, round);
      const offset = instantOf(schedule, seed, round, opens + passed) - opens;
      counts.set(offset, (counts.get(offset) ?? 0) + 1);
    }
    expect([...counts.keys()].sort((a, b) => a - b)).toEqual(
      Array.from({ length: places }, (_, place) => passed + 1 + place),
    );
    const chiSquared = [...counts.values()].reduce(
      (sum, count) => sum + (count - draws / places) ** 2 / (draws / places),
      0,
    );
    // The 0.1% points for 19 and 11 degrees of freedom.
    expect(chiSquared).toBeLessThan(passed === 0 ? 43.8 : 31.3);
  });

  test("depend on the seed", () => {
    const instants = (key) =>
      [0, 1, 2, 3, 4].map((round) => instantOf(schedule, Buffer.from(key), round, 0));
    expect(instants("a")).toEqual(instants("a"));
    expect(instants("a")).not.toEqual(instants("b"));
  });

  test("the next check is ahead, inside a playable window, and the same after any restart before it", async () => {
    const times = fc.integer({ min: 4900, max: 5400 });
    await fc.assert(
      fc.property(times, fc.nat(12), fc.nat(), (now, first, wait) => {
        const ending = { ...schedule, end: 5000 + 10 * 30 + 29 };
        const { round, instant } = nextCheck(ending, seed, first, now);
        // The last window's margin starts at 5290.
        expect(instant === undefined).toBe(first >= 10 || now >= 5290);
        if (instant === undefined) return;
        expect(round).toBe(Math.max(first, Math.floor((now + 10 - 5000) / 30)));
        expect(instant).toBeGreaterThan(Math.max(now, opensAt(ending, round)));
        expect(instant).toBeLessThanOrEqual(opensAt(ending, round) + 20);
        expect(nextCheck(ending, seed, first, now + (wait % (instant - now)))).toEqual({
          round,
          instant,
        });
      }),
      { numRuns: 1000 },
    );
  });
});
