import { join } from "node:path";
import { acting, moduleBundle, SHORT_GAME } from "@redoubt/runner/testing/bundles";
import { installedPath } from "@redoubt/sim-core";
import Database from "better-sqlite3";
import { until, workspace } from "./testing/redoubt.ts";

const CUP = {
  scenarios: ["short game.json", "cage4"],
  red: ["finite-state", "random"],
  episodes: 20,
  seed: "été",
};
const files = (changes = {}) => ({
  "rules/cup.json": `\ufeff${JSON.stringify({ ...CUP, ...changes }, null, 2).replaceAll("\n", "\r\n")}`,
  "rules/short game.json": SHORT_GAME,
});
const RUN = "leaderboard --competition rules/cup.json";

function storedRuns(folder) {
  const db = new Database(join(folder, "redoubt.db"));
  const runs = db
    .prepare(
      "SELECT finished_at, status, (SELECT count(*) FROM episodes WHERE run = id) AS episodes FROM runs ORDER BY id",
    )
    .all();
  db.close();
  return runs;
}

test("--run plays every entry against every opponent, once, and weighs them", async () => {
  const { redoubt, json, folder } = workspace(
    files({ weights: { red: { random: 3 } }, wrappers: [] }),
  );
  await redoubt(
    "submit sleep random round-robin-v1",
    moduleBundle(acting("if (tick > 100) throw 1"), { name: "late" }),
  );
  const [{ entries, opponents }] = (await json(`${RUN} --run`)).boards;
  expect(opponents.map(({ scenario, red, weight }) => `${scenario} ${red} ${weight}`)).toEqual([
    "short game finite-state 0.125",
    "short game random 0.375",
    "cage4 finite-state 0.125",
    "cage4 random 0.375",
  ]);
  expect(entries.map(({ submission, rank, status }) => [submission, rank, status])).toEqual([
    ["sleep", 1, "ok"],
    ["random", 2, "ok"],
    ["round-robin-v1", null, "invalid"],
    ["late", null, "error"],
  ]);
  const [sleep, random] = entries;
  expect(sleep.mean).toBeCloseTo(
    sleep.means.reduce((sum, mean, index) => sum + mean * opponents[index].weight, 0),
  );
  expect((await json("compare sleep random --competition rules/cup.json")).difference).toBeCloseTo(
    sleep.mean - random.mean,
  );

  const before = storedRuns(folder);
  expect(await redoubt(`${RUN} --run`)).toMatchObject({ status: 1 });
  expect(storedRuns(folder)).toEqual(before);
  await redoubt(`${RUN} --retry-failed`);
  const again = storedRuns(folder).filter(
    (run) => !before.some(({ finished_at }) => finished_at === run.finished_at),
  );
  expect(again.map(({ status }) => status)).toEqual(["error", "error"]);
  expect((await json("evaluate sleep --red random --episodes 20 --seed été")).results[0].mean).toBe(
    sleep.means[3],
  );
});

test("a competition resumes after a kill, with the same result", async () => {
  const [killed, whole] = [0, 1].map(() => workspace(files({ episodes: 300 })));
  for (const { redoubt } of [killed, whole]) await redoubt("submit random round-robin-v2");
  const { child, ended } = killed.start(`${RUN} --run`);
  await until(() => storedRuns(killed.folder).length >= 2);
  child.kill("SIGKILL");
  await ended;
  const kept = storedRuns(killed.folder);
  expect(kept.length).toBeLessThan(8);
  expect(kept.filter(({ status, episodes }) => status !== "ok" || episodes !== 300)).toEqual([]);
  expect(await killed.json(`${RUN} --run`)).toEqual(await whole.json(`${RUN} --run`));
  expect(storedRuns(killed.folder).slice(0, kept.length)).toEqual(kept);
});

test("a competition's limits apply", async () => {
  const { redoubt, json } = workspace(
    files({ scenarios: ["cage4"], red: ["sleep"], limits: { outputKb: 1 } }),
  );
  await redoubt("submit", moduleBundle(acting("console.log(tick)")));
  expect((await json(`${RUN} --run`)).boards[0].entries[0].message).toMatch(/printed over 1 KB/);
});

test.each([
  [{ red: ["purple"] }, /cup\.json: red: unknown red strategy "purple"/],
  [{ scenarios: ["lost.json"] }, /cup\.json: scenarios: unknown scenario "lost.json"/],
  [{ wrappers: ["x"] }, /cup\.json: wrappers: unknown wrapper "x"/],
  [{ weights: { red: { sleep: 2 } } }, /cup\.json: weights\.red: unknown key "sleep"/],
  [{ limits: { memoryMb: 1 } }, /cup\.json: limits\.memoryMb: must be at least 128/],
  [{ limits: { memory: 512 } }, /cup\.json: limits: unknown key "memory"/],
  [{ deadline: "2027-03-01 17:00" }, /cup\.json: deadline: .* is not a time with its zone/],
  [{ id: "a,b" }, /cup\.json: id: .*use up to 100 letters/],
  [{ side: "green" }, /cup\.json: side: unknown side "green"/],
  [{ side: "red" }, /cup\.json: red: entries play red; name their opponents/],
  [{ seed: 2 ** 64 }, /cup\.json: seed: .*put it in double quotes/],
])("a competition with %j is refused", async (changes, message) => {
  expect(await workspace(files(changes)).redoubt(RUN)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});

test.each([
  ["official", 1, 10_000],
  ["robustness", 20, 1000],
  ["challenge", 1, 100],
])("the shipped competition %s has %d opponents", async (name, count, episodes) => {
  const [board] = (await workspace().json(`leaderboard --competition ${name}`)).boards;
  expect([board.opponents.length, board.episodes]).toEqual([count, episodes]);
});

test("compare gives the paired difference, and the zones and causes behind it", async () => {
  const { json } = workspace();
  const [a, b] = (await json("evaluate round-robin-v1 round-robin-v2 --episodes 300")).results;
  const comparison = await json(
    "compare round-robin-v1",
    installedPath("submissions/round-robin-v2"),
  );
  expect(comparison).toMatchObject({ episodes: 300, better: "a", difference: a.mean - b.mean });
  expect(comparison.ci95[1] - comparison.ci95[0]).toBeLessThan(
    Math.hypot(a.ci95[1] - a.ci95[0], b.ci95[1] - b.ci95[0]),
  );
  for (const parts of Object.values(comparison.breakdowns)) {
    expect(parts.reduce((sum, { difference }) => sum + difference, 0)).toBeCloseTo(a.mean - b.mean);
  }
  expect(await json(`compare round-robin-v1 ${a.bundle.slice(0, 8)}`)).toMatchObject({
    better: null,
    difference: 0,
  });
});

test("names stay text in a terminal, a spreadsheet and Markdown", async () => {
  const { redoubt } = workspace();
  const names = {
    name: "=cmd|' /C calc'!A0",
    team: "\u001b[31m<b>a|b</b>\nc",
    technique: " @SUM(1);=2",
  };
  await redoubt("evaluate --episodes 3 sleep", moduleBundle(acting(""), names));
  const print = async (format) => (await redoubt(`leaderboard --format ${format}`)).stdout;

  const table = await print("table");
  expect(table).toContain("\\u001b[31m<b>a|b</b>\\u000a");
  expect(table).toMatch(/\n1 +≈1 +sleep .*\n1 +≈1 +=cmd/);
  const [header, , row] = (await print("csv")).split("\n");
  expect(header).toMatch(/^\ufeffcompetition,stage,scenario,.*,mean,/);
  expect(row).toMatch(/,'=cmd\|' \/C calc'!A0,\\u001b.*,"'@SUM\(1\);=2",\w{64},ok,-\d/);
  expect(await print("markdown")).toContain("\\<b\\>a\\|b\\</b\\>");
  expect(JSON.parse(await print("json")).boards[0].entries[1].team).toBe(names.team);
});
