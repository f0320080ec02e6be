import { play } from "redoubt";
import randomAgent from "../../../submissions/random/agent.ts";
import roundRobin from "../../../submissions/round-robin-v1/agent.ts";
import { locateBundle } from "./index.ts";
import { acting, moduleBundle, run, SHORT_GAME } from "./testing/bundles.ts";

test.each([
  ["random", randomAgent, []],
  ["round-robin-v1", roundRobin, ["file-info"]],
])(
  "%s gets the library's scores, on any number of workers",
  async (name, createAgent, wrappers) => {
    const { scores } = await play(createAgent, { wrappers, episodes: 230, seed: "s" });
    for (const workers of [1, 3]) {
      const outcome = await run(locateBundle(name), {
        scenario: "cage4",
        episodes: 230,
        seed: "s",
        workers,
      });
      expect([...outcome.scores]).toEqual(scores);
    }
  },
);

test("a confined agent sees exactly what an unconfined one sees, messages included", async () => {
  // Every observation feeds the next action, so that one wrong cell changes the score.
  const source = `(context) => {
    let hash = 0;
    return { act(observation, mask) {
      for (let cell = 0; cell < observation.length; cell++) hash = (hash * 31 + observation[cell]) % 1000003;
      return { action: hash % mask.length, message: hash % 7 === 0 ? hash % 256 : 0 };
    } };
  }`;
  const wrappers = ["alert-detail", "padding"];
  const { scores } = await play(new Function(`return ${source}`)(), {
    wrappers,
    episodes: 105,
    scenario: SHORT_GAME,
  });
  expect([
    ...(
      await run(moduleBundle(`export default ${source}`, { wrappers }), {
        episodes: 105,
        workers: 1,
      })
    ).scores,
  ]).toEqual(scores);
});

test("a module starts each chunk afresh, so its memory cannot make workers matter", async () => {
  const folder = moduleBundle(
    acting(
      `if (tick === 0 && context.agent === "blue_agent_0" && ++episodes % 100 === 0) console.log(episodes, globalThis.loads, first)`,
      "let episodes = 0; const first = Math.random(); globalThis.loads = (globalThis.loads ?? 0) + 1;",
    ),
  );
  const [one, three] = [
    await run(folder, { episodes: 300, workers: 1 }),
    await run(folder, { episodes: 300, workers: 3 }),
  ];
  expect(one.log).toMatch(/^(100 1 0\.\d+\n){3}$/);
  expect(three.log).toBe(one.log);
});

test("Math.random is seeded, and differs between defenders, episodes and seeds", async () => {
  const folder = moduleBundle(acting("if (tick === 0) console.log(Math.random())"));
  const { log } = await run(folder);
  expect(new Set(log.trim().split("\n")).size).toBe(15);
  expect((await run(folder)).log).toBe(log);
  expect((await run(folder, { seed: 1 })).log).not.toBe(log);
});

test("a module can import its bundle's files, and read them", async () => {
  const top = `import { a } from "./lib/a.js"; import b from "./lib"; import data from "./données.json";`;
  const files = {
    "lib/a.ts": "\ufeffexport const a: string = 'import(x) <!-- --> eval(y)';\r\n",
    "lib/index.js": "module.exports = new Float32Array([2])[0];",
    "données.json": { c: 3 },
    "weights/w.txt": "é",
  };
  const body = `if (tick === 0) console.log(a, b, data.c, new TextDecoder().decode(context.readFile("./weights/w.txt")))`;
  const { log } = await run(moduleBundle(acting(body, top), {}, files), { episodes: 1 });
  expect(log).toBe("import(x) <!-- --> eval(y) 2 3 é\n".repeat(5));
});

test("a result has the mean, the sample deviation and an interval around the mean", async () => {
  const { scores, mean, stdev, ci95, figures } = await run(locateBundle("random"), {
    episodes: 100,
  });
  expect(mean).toBeCloseTo(scores.reduce((sum, score) => sum + score) / 100);
  expect(stdev ** 2).toBeCloseTo(scores.reduce((sum, score) => sum + (score - mean) ** 2, 0) / 99);
  expect((ci95[1] - ci95[0]) / (2 * 1.96 * (stdev / 10))).toBeCloseTo(1, 0);
  expect([ci95[0] < mean, mean < ci95[1], figures.score]).toEqual([true, true, mean]);
});
