import { readFileSync } from "node:fs";
import { play } from "./index.ts";
import { recordedDefenders } from "./testing/recorded-defenders.ts";

const recorded = JSON.parse(
  readFileSync(new URL("testing/cyborg-figures.json", import.meta.url), "utf8"),
);
const EPISODES = 1000;

const meanOf = (values) => values.reduce((sum, value) => sum + value) / values.length;
const deviationOf = (values, mean) =>
  Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1));

test.each(recorded.runs)("$defender against $red gives CybORG's figures", async (run) => {
  const { figures } = await play(recordedDefenders[run.defender], {
    red: run.red,
    wrappers: ["file-info"],
    episodes: EPISODES,
  });
  const zScores = Object.entries(run.figures).flatMap(([figure, theirs]) => {
    const mean = meanOf(figures[figure]);
    const deviation = Math.max(deviationOf(figures[figure], mean), theirs.sd);
    if (deviation === 0) {
      expect({ figure, mean }).toEqual({ figure, mean: theirs.mean });
      return [];
    }
    return {
      figure,
      z: (mean - theirs.mean) / (deviation * Math.sqrt(1 / EPISODES + 1 / run.episodes)),
    };
  });
  expect(zScores.filter(({ z }) => !(Math.abs(z) < 4))).toEqual([]);
  expect(Math.sqrt(meanOf(zScores.map(({ z }) => z * z)))).toBeLessThan(1.3);
});

test.each([
  ["round-robin", -142.72],
  ["round-robin-slots", -167.25],
])("%s comes within 13 points of its published %d", async (defender, published) => {
  const { scores } = await play(recordedDefenders[defender], {
    wrappers: ["file-info"],
    episodes: EPISODES,
  });
  expect(Math.abs(meanOf(scores) - published)).toBeLessThan(13);
});
