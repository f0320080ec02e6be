import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { acting, moduleBundle, SHORT_GAME } from "@redoubt/runner/testing/bundles";
import { workspace } from "./testing/redoubt.ts";

test("evaluate prints the documented JSON, and leaderboard ranks what it stored", async () => {
  const { json, redoubt } = workspace();
  const { results } = await json("evaluate sleep round-robin-v2");
  expect(results[1]).toMatchObject({
    submission: "round-robin-v2",
    scenario: "cage4",
    red: "finite-state",
    seed: 0,
    status: "ok",
    episodes: 100,
  });
  expect(Object.keys(results[1])).toEqual(
    expect.arrayContaining(["mean", "stdev", "ci95", "seconds"]),
  );
  expect([results[1].scores.length, results[1].figures.score]).toEqual([100, results[1].mean]);

  await redoubt("evaluate sleep --seed other --max-eps 7");
  const { boards } = await json("leaderboard");
  expect(
    boards.map(({ seed, episodes, entries }) => [
      seed,
      episodes,
      entries.map(({ submission }) => submission),
    ]),
  ).toEqual([
    [0, 100, ["round-robin-v2", "sleep"]],
    ["other", 7, ["sleep"]],
  ]);
  expect(boards[0].entries[0]).toMatchObject({
    rank: 1,
    mean: results[1].mean,
    ci95: results[1].ci95,
  });
  expect((await json("leaderboard --seed other --scenario cage4")).boards).toHaveLength(1);
});

test("the report says where the points went", async () => {
  const { stdout } = await workspace().redoubt("evaluate round-robin-v1 --episodes 10");
  expect(stdout).toMatch(/Mean +Std dev +95% interval.*\nround-robin-v1 +-1\d\d\.\d /);
  for (const line of [
    /^zone +admin_network_subnet +-/m,
    /^cause +restore +-/m,
    /^phase +phase0 +-/m,
  ])
    expect(stdout).toMatch(line);
});

test.each([
  ["evaluate sleep --scenario cage5", /unknown scenario "cage5"; use one of: .*cage4/],
  ["evaluate sleep --red blue", /unknown red strategy "blue"; use one of/],
  ["evaluate sleep --scenario typo.json", /typo\.json: green: unknown key "phishing"/],
  ["evaluate sleep missing", /unknown bundle "missing"/],
  ["evaluate sleep --episodes 0", /episodes must be a whole number from 1 to 1000000/],
  ["evaluate sleep --episodes 1,000", /--episodes takes a number, not "1,000"/],
  ["evaluate sleep --workers 1.5", /workers must be a whole number/],
  ["evaluate sleep --seed 1 --seed 2", /--seed is given twice/],
  ["evaluate sleep --memory-mb 1", /memoryMb must be a number from 128/],
  ["evaluate sleep --epsiodes 3", /Unknown argument: epsiodes/],
  ["evaluate sleep --db typo.json", /typo\.json: is not a database/],
  ["evaluate sleep --db no/such/folder.db", /cannot be opened as a database/],
  ["evaluate sleep random --out results", /give one bundle/],
  ["leaderboard --competition typo.json", /typo\.json: unknown key "extends"/],
  ["compare sleep nobody", /unknown bundle "nobody"/],
  ["compare sleep random --red blue", /unknown red strategy/],
  ["evalute sleep", /Did you mean evaluate/],
])("%s gets one line, and nothing is stored", async (line, message) => {
  const { redoubt, folder } = workspace({
    "typo.json": { extends: "cage4", green: { phishing: 1 } },
  });
  expect(await redoubt(line)).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(new RegExp(`^redoubt: .*${message.source}.*\n$`)),
  });
  expect(readdirSync(folder)).toEqual(["typo.json"]);
});

test("a submission that fails gets a status and no score, and the others go on", async () => {
  const { redoubt } = workspace({ "broken/submission.json": "{" });
  const thrower = moduleBundle(acting("console.log('\\x1b[2Jhello'); throw new Error('no')"), {
    name: "thrower",
  });
  const { status, stdout, stderr } = await redoubt(
    "evaluate --json --episodes 2 broken",
    thrower,
    moduleBundle("", { wrappers: ["x"] }),
    "sleep",
  );
  const { results } = JSON.parse(stdout);
  expect([status, ...results.map((result) => result.status)]).toEqual([
    1,
    "invalid",
    "error",
    "invalid",
    "ok",
  ]);
  expect(results.map((result) => "mean" in result)).toEqual([false, false, false, true]);
  expect(stderr).toBe("thrower| \\u001b[2Jhello\n");
  expect((await redoubt("leaderboard")).stdout).toMatch(
    /1 +sleep .*\n- +thrower .* error: Error: no/,
  );
});

test("several commands can use one new database at once", async () => {
  const { json, redoubt } = workspace({ "short.json": SHORT_GAME });
  const names = ["sleep", "random", "round-robin-v1", "round-robin-v2"];
  const runs = await Promise.all(
    names.map((name) => redoubt(`evaluate ${name} --scenario short.json`)),
  );
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(Array(4).fill([0, ""]));
  expect((await json("leaderboard")).boards.map(({ entries }) => entries.length)).toEqual([4]);
});

test("--out writes the challenge's three files, and replaces them only with --force", async () => {
  const { json, redoubt, folder } = workspace();
  const read = (name) => readFileSync(join(folder, "out", name), "utf8");
  const [{ mean, stdev }] = (await json("evaluate round-robin-v2 --max-eps 5 --seed 3 --out out"))
    .results;
  expect(JSON.parse(read("summary.json"))).toEqual({
    submission: { author: "round-robin-v2", team: "Redoubt", technique: "Analyse, then restore" },
    parameters: { seed: 3, episode_length: 498, max_episodes: 5 },
    time: {
      start: expect.stringMatching(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6}$/),
      end: expect.any(String),
      elapsed: expect.stringMatching(/^0:00:\d\d\.\d{6}$/),
    },
    reward: { mean, stdev },
    agents: expect.objectContaining({ blue_agent_4: "round-robin-v2" }),
  });
  expect(read("summary.txt")).toContain(
    `Average reward is: ${mean} with a standard deviation of ${stdev}`,
  );

  expect((await redoubt("evaluate sleep --out out")).stderr).toMatch(
    /exists already; pass --force/,
  );
  expect(read("scores.txt")).toBe(`reward_mean: ${mean}\nreward_stdev: ${stdev}\n`);
  await redoubt("evaluate sleep --out out --force");
  expect(read("summary.txt")).toContain("Author: sleep");
});

test("leaderboard makes no database", async () => {
  const { redoubt, folder } = workspace();
  expect(await redoubt("leaderboard")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/No stored run/),
  });
  expect(existsSync(join(folder, "redoubt.db"))).toBe(false);
});
