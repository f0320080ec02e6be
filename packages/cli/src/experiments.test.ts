import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { until, workspace } from "./testing/redoubt.ts";

const QUICK = {
  algorithm: "tabular-q",
  scenario: ["chain-4"],
  maxSteps: 100,
  steps: 3000,
  evaluationEpisodes: 10,
};

test("several seeds are a run each, with their mean, and go on after Ctrl-C", async () => {
  const { folder, json, redoubt, start } = workspace({ "quick.json": QUICK });
  const { child, ended } = start("train --recipe quick.json --seed 1,b/c --out many");
  let printed = "";
  child.stderr.on("data", (text) => {
    printed += text;
  });
  await until(() => printed.includes("100%"));
  child.kill("SIGINT");
  expect((await ended).status).toBe(130);

  const [many, alone] = await Promise.all([
    json("train --resume --out many"),
    json("train --recipe quick.json --seed b/c --out alone"),
  ]);
  expect(readdirSync(join(folder, "many"))).toEqual(["seed-1", "seed-b%2Fc", "summary.json"]);
  expect(many.runs[1].comparison).toEqual(alone.comparison);
  const [a, b] = many.runs.map(({ comparison }) => comparison.policy.stepsToGoal);
  expect(many.policy.mean).toBe((a + b) / 2);
  expect(many.policy.ci95[1] - many.policy.mean).toBeCloseTo((12.706 * Math.abs(a - b)) / 2, 1);
  expect(many.baselines.map(({ name }) => name)).toEqual(["random-attacker", "credential-lookup"]);
  expect((await redoubt("train --recipe quick.json --seed 1,2 --out many")).stderr).toMatch(
    /seed-1: has a .* already/,
  );
});

test("a sweep ranks its finalists on new seeds, and trains nothing twice", async () => {
  const sweep = {
    recipe: QUICK,
    vary: { scoredExploration: [1, 0.01] },
    finalists: 1,
    finalSeeds: [7],
  };
  const { folder, json, redoubt } = workspace({ "sweep.json": sweep });
  const { trials } = await json("sweep sweep.json --out all");
  expect(trials.map(({ varied, isFinalist }) => [varied.scoredExploration, isFinalist])).toEqual([
    [0.01, true],
    [1, undefined],
  ]);
  const result = join(folder, trials[0].folder, "final/seed-7/result.json");
  const { comparison } = JSON.parse(readFileSync(result));
  expect([comparison.seed, comparison.policy.stepsToGoal]).toEqual([
    "test 7",
    trials[0].final.mean,
  ]);

  const before = statSync(result).mtimeMs;
  const change = (patch) =>
    writeFileSync(join(folder, "sweep.json"), JSON.stringify({ ...sweep, ...patch }));
  change({ vary: { scoredExploration: [0.9, 1, 0.01] } });
  const { stdout, stderr } = await redoubt("sweep sweep.json --out all");
  expect([stderr.match(/^Training/gm).length, statSync(result).mtimeMs]).toEqual([1, before]);
  expect(stdout).toMatch(/chosen on the seeds 1, and are ranked on 7/);
  change({ recipe: { ...QUICK, maxSteps: undefined } });
  expect((await redoubt("sweep sweep.json --out all")).stderr).toMatch(/the recipe has changed/);
});

test("training that achieves nothing says so", async () => {
  const { redoubt } = workspace({
    "quick.json": { ...QUICK, steps: 1, scoredExploration: 1, maxSteps: 5 },
  });
  expect((await redoubt("train --recipe quick.json --out poor")).stdout).toMatch(
    /Warning: it is no better than random-attacker and credential-lookup/,
  );
});

test("a fuzzer learns to beat both scripts", async () => {
  const { json } = workspace();
  const flags = "--max-steps 200 --steps 130000 --evaluation-episodes 30 --workers 1";
  const { comparison } = await json(`train --scenario FuzzSimpleBits-v0 ${flags} --out fuzzer`);
  const scripts = comparison.baselines.map(({ means }) => means.transitions);
  expect(comparison.policy.transitions).toBeGreaterThan(Math.max(...scripts));
});
