import { moduleBundle } from "@redoubt/runner/testing/bundles";
import { evaluate } from "./index.ts";

const RUN = { scenario: { extends: "cage4", phaseTicks: [20, 20, 20] }, episodes: 103, seed: 3 };

const oneByOne = ({ random }) => ({
  act: (observation) => ({ action: Math.floor(random() * 40) + observation[0], message: 1 }),
});

function batched(contexts) {
  return {
    act(observations) {
      const length = observations.length / contexts.length;
      return contexts.map(({ random }, row) => ({
        action: Math.floor(random() * 40) + observations[row * length],
        message: 1,
      }));
    },
  };
}

const bundleOf = (source) =>
  moduleBundle(`const create = ${source}; create.isBatched = true; export default create;`);

test("an agent scores the same one by one, batched, and as a batched bundle", async () => {
  const expected = await evaluate(oneByOne, RUN);
  expect(expected.figures.score).toEqual(expected.scores);
  expect(expected.ci95[0]).toBeLessThan(expected.mean);
  expect(await evaluate(Object.assign(batched, { isBatched: true }), RUN)).toEqual(expected);
  expect(await evaluate(bundleOf(batched), { ...RUN, workers: 1 })).toEqual(expected);
});

test.each([
  ["[0, 999]", /not 999 \(blue_agent_0, episode 1, tick 0/],
  ["0", /must return 2 actions, one for each episode \(blue_agent_0, episodes 0 to 1, tick 0/],
])("a batched bundle that returns %s fails, and is told where", async (answer, message) => {
  const bundle = bundleOf(`() => ({ act: () => ${answer} })`);
  await expect(evaluate(bundle, { episodes: 2 })).rejects.toThrow(message);
});
