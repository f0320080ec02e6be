import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { targetOf } from "@redoubt/arena-coverage/testing/targets";
import { describeWith, PYTHON } from "@redoubt/runner/testing/bundles";
import { play } from "redoubt";
import credentialLookup from "../../../submissions/credential-lookup/agent.ts";
import mutator from "../../../submissions/mutator/agent.ts";
import { workspace } from "./testing/redoubt.ts";
import { contest } from "./testing/serving.ts";

test("attackers rank by reward and by steps to the goal, which disagree", async () => {
  const { json, redoubt } = workspace();
  await redoubt("evaluate random-attacker credential-lookup tabular-q deep-q --episodes 30");
  const order = async (flags) =>
    (await json(`leaderboard${flags}`)).boards[0].entries.map(({ submission }) => submission);
  const [byScore, bySteps] = [await order(""), await order(" --by stepsToGoal")];
  expect([byScore[0], byScore[3], ...bySteps.slice(2)]).toEqual([
    "credential-lookup",
    "random-attacker",
    "credential-lookup",
    "random-attacker",
  ]);
  const { entries } = (await json("leaderboard --by stepsToGoal")).boards[0];
  expect(entries.find(({ submission }) => submission === "deep-q")).toMatchObject({
    mean: 22,
    ci95: [22, 22],
    others: { score: 6154 },
  });
  expect((await redoubt("leaderboard --by steps")).stderr).toMatch(
    /unknown metric "steps"; use one of: score, stepsToGoal/,
  );
});

test("no command claims more than its episodes show", async () => {
  const { json, redoubt } = workspace();
  const printed = async (line) => (await redoubt(line)).stdout;
  const pair = "credential-lookup random-attacker";
  expect(await printed(`evaluate ${pair} --episodes 1 --max-steps 100`)).toMatch(
    /random-attacker +[\d.]+ +unknown +never reached/,
  );
  expect(await printed(`compare ${pair}`)).toMatch(
    /cannot be told apart.*\nFrom 1 episode there is no interval/,
  );
  expect(await json(`compare ${pair} --by stepsToGoal`)).toMatchObject({
    better: null,
    b: { mean: 100, reached: { stepsToGoal: 0 } },
  });
  expect(await printed("leaderboard --by stepsToGoal")).toMatch(
    /≈1 +random-attacker .* never reached +unknown/,
  );
  const [header, , last] = (await printed("leaderboard --format csv")).split("\n");
  expect(header).toMatch(/,by,score,stepsToGoal,stepsToGoal_reached$/);
  expect(last).toMatch(/,ok,([\d.]+),0,,,false,,score,\1,100,0$/);
});

test("the shipped deep Q wins the web game, and owns a chain that it never saw in the fewest steps", async () => {
  const { json } = workspace();
  const [web] = (await json("evaluate deep-q-web --episodes 5")).results;
  const [chain] = (await json("evaluate deep-q --scenario chain-30 --episodes 5")).results;
  expect([web.scenario, web.mean, chain.figures.stepsToGoal]).toEqual(["web", 317, 62]);
});

test.each([
  [
    "credential-lookup --scenario chain-4 --defender scan-and-reimage",
    credentialLookup,
    { scenario: { extends: "chain-4", maxSteps: 300 }, red: "scan-and-reimage" },
  ],
  [
    "mutator",
    mutator,
    { scenario: { extends: "FuzzSimpleBits-v0", maxSteps: 300 }, wrappers: ["sparse"] },
  ],
])("%s scores in the sandbox as in the library, and replays", async (line, agent, options) => {
  const { json, redoubt } = workspace();
  const [{ scores }] = (await json(`evaluate ${line} --max-steps 300 --episodes 130`)).results;
  expect(scores).toEqual((await play(agent, { ...options, episodes: 130 })).scores);
  expect(await json(`replay ${line} --max-steps 300 --episode 120`)).toMatchObject({
    score: scores[120],
    discrepancy: null,
  });
  expect((await redoubt(`replay ${line} --max-steps 300`)).stdout).toMatch(
    /^(1\. (local|remote) |Run 1: )/m,
  );
});

test.each([
  ["FuzzSimpleBits-v0", "--episodes 20"],
  ["FuzzLodePNG-v0", "--episodes 4 --max-steps 3000"],
])("the mutator clearly beats random inputs on %s", async (scenario, flags) => {
  const { json } = workspace();
  await json(`evaluate random-inputs mutator --scenario ${scenario} ${flags}`);
  const [{ by, entries }] = (await json("leaderboard")).boards;
  expect([by, entries[0].submission]).toEqual(["transitions", "mutator"]);
  expect(entries[0].ci95[0]).toBeGreaterThan(1.15 * entries[1].ci95[1]);
});

test("a user's own target is stored with its runs, so a replay outlives the file", async () => {
  const { folder, json } = workspace({
    "mine/target.wasm": targetOf("(if (i32.gt_u (call $byte) (i32.const 200)) (then (nop)))"),
    "mine/target.json": {
      arena: "coverage",
      target: { $file: "target.wasm" },
      inputSize: 2,
      maxSteps: 100,
    },
  });
  const [{ mean }] = (await json("evaluate random-inputs --scenario mine/target.json --episodes 2"))
    .results;
  rmSync(join(folder, "mine"), { recursive: true });
  expect([mean, (await json("replay random-inputs --scenario target")).score]).toEqual([4, 4]);
});

test("a target has as much stack on two workers as on one", async () => {
  const top = `(func $down (param $left i32)
    (if (local.get $left) (then (call $down (i32.sub (local.get $left) (i32.const 1))))))`;
  const { json } = workspace({
    "deep.wasm": targetOf("(call $down (i32.const 50000))", { top }),
    "deep.json": { arena: "coverage", target: { $file: "deep.wasm" }, inputSize: 2, maxSteps: 1 },
  });
  for (const workers of [1, 2]) {
    const command = `evaluate random-inputs --scenario deep.json --episodes 50 --workers ${workers}`;
    expect((await json(command)).results[0].figures.crashes).toBe(1);
  }
});

test("a server ranks an attack graph's competition by either metric", async () => {
  const cup = contest({ scenarios: ["chain-4"], red: undefined, episodes: 10 });
  await cup.redoubt("submit credential-lookup tabular-q");
  const server = await cup.serve();
  const byScore = await server.settled();
  const bySteps = (await server.api("/boards/practice-cup?by=stepsToGoal")).body.entries;
  expect([byScore[0].submission, bySteps[0].submission]).toEqual([
    "credential-lookup",
    "tabular-q",
  ]);
  expect((await server.api("/boards/practice-cup?by=luck")).code).toBe(400);
});

describeWith("python", "bubblewrap")("the starters", () => {
  const cases = ["typescript", "python"].flatMap((language) => [
    [language, "attack-graph", 6000],
    [language, "coverage", 12],
  ]);
  test.each(cases)("in %s, for %s, play well", async (language, arena, least) => {
    const { json, redoubt } = workspace();
    await redoubt(`init --language ${language} --arena ${arena}`);
    // The last chunk is smaller than the batch, which changes how cells are counted.
    const [result] = (
      await json("evaluate my-agent --episodes 103 --max-steps 1200 --python", PYTHON)
    ).results;
    expect([result.message, result.scores.slice(-3).every((score) => score > least)]).toEqual([
      undefined,
      true,
    ]);
  });
});

test("the honeytoken report covers each combination, the same on any number of workers", async () => {
  const { folder, json, redoubt } = workspace();
  const line = "honeytokens --honeytokens HT4,HT1 --attackers 2 --episodes 500";
  const report = await json(`${line} --workers 1`);
  expect(await json(line.replace("--honeytokens HT4,HT1", "--scenario web+HT4+HT1"))).toEqual(
    report,
  );
  expect(report).toMatchObject({ scenario: "web", defender: "none", episodes: 500 });
  const [none, ht1, ht4, both] = report.combinations;
  expect(report.combinations.map(({ honeytokens }) => honeytokens.join())).toEqual([
    "",
    "HT1",
    "HT4",
    "HT1,HT4",
  ]);
  expect(none.trained.honeytokens).toMatchObject({ rate: 0, firstStep: null, cost: 0 });
  expect(ht1.trained.honeytokens).toEqual(ht1.trained.points.HT1_v2tov1);
  // One can be tried on every endpoint, and the other on just one.
  expect(ht1.trained.honeytokens.rate).toBeGreaterThan(3 * ht4.trained.honeytokens.rate);
  expect(both.learning.honeytokens.cost).toBeCloseTo(
    both.learning.points.HT1_v2tov1.cost + both.learning.points.HT4_cloudactivedefense.cost,
  );
  expect(none.trained.flagRate).toBeGreaterThan(0.9);

  expect((await redoubt(`${line} --out report.html`)).stdout).toMatch(/^HT1,HT4 +\d+\.\d% +█+$/m);
  expect(readFileSync(join(folder, "report.html"), "utf8")).toContain("HT4_cloudactivedefense");
  expect((await redoubt("honeytokens --scenario tiny")).stderr).toMatch(
    /has no "honeytokens" to compare/,
  );
});
