import { spawn } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { gameFiles, targetOf, webMock } from "@redoubt/live-scorer/testing/games";
import { describeWith } from "@redoubt/runner/testing/bundles";
import { installedPath } from "@redoubt/sim-core";
import { parse } from "csv-parse/sync";
import { until, workspace } from "./testing/redoubt.ts";
import { kill, scoring, whenReady } from "./testing/serving.ts";

const port = await webMock(({ url }, response) => response.end(`<owner>${url.slice(1)}</owner>`));
const heldBy = (team, value) => ({ service: "http", port, path: `/${team}`, value });
const box = targetOf("box", { web: heldBy("red", 5) });
const quick = () => ({ start: new Date().toISOString(), period_s: 1, timeout_ms: 500 });

const roundsOf = async ({ api }) => (await api("/rounds?limit=500")).rounds;
const totalsOf = ({ scores }) => Object.fromEntries(scores.map(({ team, total }) => [team, total]));

/** Waits for one more round in which everything was up, and returns it. */
async function soundRound(running) {
  const seen = (await roundsOf(running)).length;
  let found;
  await until(async () => {
    found = (await roundsOf(running))
      .slice(seen)
      .find(({ results }) => results.length > 0 && results.every(({ up }) => up));
    return found;
  });
  return found;
}

test("a game with a pause, an adjustment, a reload and a kill ends with the right totals", async () => {
  const files = gameFiles([box], quick());
  const place = workspace(files);
  const { redoubt, json } = place;
  const write = (name, data) => writeFileSync(join(place.folder, name), JSON.stringify(data));
  let running = await scoring(place);
  const first = await soundRound(running);

  write("targets/1.json", { name: "half edited" });
  const pause = await json("game pause game.json --reason lunch");
  running.child.kill("SIGHUP");
  expect(await redoubt("game reload game.json")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/1\.json: "host" is missing.*The game is as it was/),
  });
  write("targets/1.json", targetOf("extra", { web: heldBy("blue", 7) }));
  expect(await redoubt("game reload game.json")).toEqual({
    status: 0,
    stdout: "The game was reloaded, with 2 services on 2 targets\n",
    stderr: "",
  });
  await until(async () => (await roundsOf(running)).at(-1).status === "paused");
  const resume = await json("game resume game.json");
  await soundRound(running);

  await kill(running);
  await json("game adjust game.json blue -30 --reason", "scanned the scorer");
  await json(`game void game.json ${first.round}`);
  await json("game rename game.json red", "Red Foxes");
  running = await scoring(place);
  await soundRound(running);
  const end = new Date().toISOString();
  write("game.json", { ...files["game.json"], end });
  await json("game reload game.json");
  await until(() => running.output.includes("no more rounds"));

  const rounds = await roundsOf(running);
  const due = { "Red Foxes": 0, blue: -30 };
  for (const { round, instant, results } of rounds.filter(({ instant }) => instant !== null)) {
    expect(instant < pause.time || instant > resume.time).toBe(true);
    expect(results).toHaveLength(instant < pause.time ? 1 : 2);
    // On a loaded machine, a check can time out.
    for (const { target } of results.filter(({ up }) => up && round !== first.round))
      if (target === "box") due["Red Foxes"] += 5;
      else due.blue += 7;
  }
  expect(due["Red Foxes"]).toBeGreaterThanOrEqual(10);
  expect(totalsOf(await running.api("/scores"))).toEqual(due);
  expect(totalsOf(await json("game export game.json"))).toEqual(due);
  expect((await running.api("/actions")).actions.map(({ kind }) => kind).join(" ")).toBe(
    "pause reload resume adjust void rename reload",
  );

  // Extra time.
  write("game.json", files["game.json"]);
  await json("game reload game.json");
  await soundRound(running);
  expect(await kill(running, "SIGINT")).toBe(0);
}, 300_000);

describeWith("script")("in a terminal", () => {
  test("the daemon goes on when that is closed", async () => {
    const { folder } = workspace(gameFiles([box], quick()));
    const line = 'echo "pid $$"; exec "$NODE" "$CLI" score game.json';
    const env = {
      ...process.env,
      SHELL: "/bin/sh",
      NODE: process.execPath,
      CLI: installedPath("dist/cli.js"),
    };
    const terminal = await whenReady(
      spawn("script", ["-qc", line, "/dev/null"], { cwd: folder, env }),
      /scoreboard is at \S+\s/,
    );
    const [, pid, url] = terminal.output.match(/pid (\d+).*is at (\S+)/s);
    const running = { api: async (path) => (await fetch(`${url}/api${path}`)).json() };
    try {
      await kill(terminal);
      await soundRound(running);
      expect((await soundRound(running)).points.red).toBe(5);
    } finally {
      process.kill(Number(pid), "SIGKILL");
    }
  });
});

describe("a game that 0.2.0 stored", () => {
  // That release's `score` wrote the database, and its API the JSON. It was stopped once, to drop a team.
  const unpacked = (name) =>
    gunzipSync(readFileSync(new URL(`testing/released/0.2.0.live.${name}.gz`, import.meta.url)));
  const before = JSON.parse(unpacked("json"));
  const open = (settings) =>
    workspace({
      "redoubt.db": unpacked("db"),
      ...gameFiles([targetOf("box", { http: heldBy("red", 5), team: heldBy("blue", 2) })], {
        ...{ teams: ["RED", "blue"], start: before.start, period_s: 2, timeout_ms: 900 },
        ...settings,
      }),
    });

  test("has the same rounds, and goes on from the same totals", async () => {
    const place = open();
    // The daemon's clock is set back to just after the last stored round.
    const shift = Date.parse(before.history.at(-1).time) - Date.now();
    const clock = join(place.folder, "clock.cjs");
    writeFileSync(clock, `const { now } = Date; Date.now = () => now() + ${shift};`);
    const running = await scoring(
      workspace({}, { NODE_OPTIONS: `--require ${JSON.stringify(clock)}` }),
      "score --json --db",
      ...["redoubt.db", "game.json"].map((name) => join(place.folder, name)),
    );
    await soundRound(running);
    const rounds = await roundsOf(running);
    const gist = ({ round, status, instant, results }) => [
      round,
      status,
      instant,
      results.map(({ owner }) => owner?.toLowerCase()),
    ];
    expect(rounds.slice(0, before.rounds.length).map(gist)).toEqual(before.rounds.map(gist));
    const { history } = await running.api("/history");
    expect(history.slice(0, before.history.length)).toEqual(before.history);
    expect(history.at(-1).totals.RED).toBeGreaterThan(totalsOf(before).RED);
    await kill(running, "SIGINT");
  });

  test("is exported, with users' text as text", async () => {
    const { folder, redoubt, json } = open();
    expect(totalsOf(await json("game export game.json"))).toEqual(totalsOf(before));
    await json("game rename game.json blue", "=1+1");
    await json("game adjust game.json green -8 --reason", '@SUM(A1);"x"\n+1');
    const csv = async (table) => {
      await redoubt(`game export game.json --of ${table} --out ${table}.csv`);
      return parse(readFileSync(join(folder, `${table}.csv`)), { bom: true, columns: true });
    };
    const [scores, rounds, results, actions] = await Promise.all(
      ["scores", "rounds", "results", "actions"].map(csv),
    );
    expect(scores.map(Object.values)).toEqual([
      ["1", "'=1+1", "24", "24", "0"],
      ["2", "RED", "20", "20", "0"],
      ["3", "green", "-3", "5", "-8"],
    ]);
    expect(rounds.reduce((sum, { points }) => sum + Number(points), 0)).toBe(49);
    expect(new Set(rounds.map(({ round }) => round)).size).toBe(before.rounds.length);
    expect(results).toHaveLength(14);
    expect(results[1]).toMatchObject({
      service: "team",
      owner: "'=1+1",
      reply: "<owner>blue</owner>",
    });
    expect(actions[1]).toMatchObject({ points: "-8", reason: `'@SUM(A1);"x"\\u000a+1` });
    expect((await json("game export game.json --of results")).results).toHaveLength(14);
    expect((await redoubt("game export game.json --out scores.csv")).stderr).toMatch(/--force/);
  });
});

test("a wrong database is refused, but a game that is still to start can be prepared", async () => {
  const { folder, redoubt, json } = workspace({
    ...gameFiles([box], { start: "2999-01-01T00:00:00Z" }),
    "begun.json": gameFiles([], quick())["game.json"],
  });
  expect(await redoubt("game pause begun.json")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('redoubt.db has no game called "begun"; give the --db'),
  });
  expect(readdirSync(folder)).not.toContain("redoubt.db");
  await json("game rename game.json red 007");
  expect((await redoubt("game reload game.json")).stderr).toMatch(/No daemon is scoring/);
  expect((await json("score game.json --once")).points).toEqual({ "007": 5, blue: 0 });
});
