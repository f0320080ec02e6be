import { execFileSync } from "node:child_process";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { until, workspace } from "@redoubt/cli/testing/redoubt";
import { contest, freePort, kill, whenReady, zipOf } from "@redoubt/cli/testing/serving";
import {
  acting,
  describeWith,
  moduleBundle,
  PYTHON,
  SHORT_GAME,
} from "@redoubt/runner/testing/bundles";
import { farm, runOn, said, sandboxesOf } from "@redoubt/runner/testing/workers";
import { installedPath } from "@redoubt/sim-core";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import Database from "better-sqlite3";
import { evaluate, readBundle } from "../index.ts";
import { enter } from "../run.ts";
import { decodeResult, encodeResult, parcelsOf, presenceKey, ROSTER } from "./messages.ts";

const RANDOM = `export default ({ random, layout }) => ({
  act: () => Math.floor(random() * layout.actions.length) });`;

/** Its chunks take that long, and use next to no CPU. */
const pythonBundle = (name, seconds = 0) =>
  folderWith({
    "submission.json": { name, team: name, command: ["python3", "agent.py"] },
    "agent.py": `import time, redoubt
time.sleep(${seconds})
class Agent:
    def __init__(self, name): pass
    def get_action(self, observation, action_space): return int(observation.sum()) % 7
redoubt.run_challenge_agent(Agent)`,
  });
const endless = (name, manifest) =>
  folderWith({ "submission.json": { name, command: ["sleep", "600"], ...manifest } });
const patiently = (scenario, episodes) => runOn(scenario, episodes, { startupSeconds: 600 });

const withPython = (place, env = {}) => place.worker("--workers 1 --python", env, PYTHON);
const resultOf = ({ seconds, ...outcome }) => outcome;
const locally = async (folder, run) =>
  resultOf(await evaluate(await readBundle(folder), await run, { python: PYTHON, workers: 1 }));

/** All that is stored of the practice runs, but for when they were played. */
function practiceIn(folder, name) {
  const db = new Database(join(folder, name));
  const rows = db
    .prepare(
      `SELECT bundle, status, mean, stdev, runs.figures, log, episode, episodes.figures AS row,
         iif(status = 'memory', '', message) AS message
       FROM runs LEFT JOIN episodes ON run = id
       WHERE trial IN (SELECT id FROM trials WHERE seed = '7') ORDER BY bundle, episode`,
    )
    .all();
  db.close();
  return rows;
}

test("figures cross Redis bit for bit", () => {
  const figures = Float64Array.of(9, Number.NaN, -0, Infinity, 0.1 + 0.2).subarray(1);
  const text = JSON.stringify(encodeResult({ log: "é", figures }));
  expect(decodeResult(JSON.parse(text))).toEqual({ log: "é", figures });
});

describeWith(
  "redis-server",
  "bubblewrap",
  "python",
  "linux",
)("workers through Redis", () => {
  test("a competition closes under its stored limits, with one worker broken and one killed", async () => {
    await using place = await farm();
    const cup = contest({ episodes: 220 });
    const named = (name, code) => moduleBundle(code, { name, team: name });
    const bundles = [
      pythonBundle("python"),
      named("random", RANDOM),
      named("rare", acting(`if (tick === 9 && context.random() < 0.01) throw new Error("rare")`)),
      named("noisy", acting(`if (tick === 0 && context.random() < 0.01) console.log("é")`)),
      named("large", acting("kept[0]++", "const kept = new Uint8Array(400e6).fill(1);")),
      "ppo-per-host",
      folderWith({
        "submission.json": { name: "misfit", policy: "policy" },
        policy: readFileSync(installedPath("submissions/ppo-per-host/policy.safetensors")),
      }),
    ];
    // Only this server is given the limit: `close` and the workers must find it.
    await kill(await cup.serve("--db farm.db --memory-mb 300"), "SIGTERM");
    for (const db of ["local.db", "farm.db"]) await cup.redoubt(`submit --db ${db}`, ...bundles);
    await cup.redoubt(
      "leaderboard --run --competition cup.json --db local.db --memory-mb 300 --python",
      PYTHON,
    );

    const [doomed, , broken] = await Promise.all(
      [{}, {}, { PATH: cup.folder }].map((env) => withPython(place, env)),
    );
    const { ended } = cup.start(`close cup.json --db farm.db --json --redis ${place.url}`);
    await until(() => sandboxesOf(doomed).length > 0);
    await kill(doomed);
    const { status, stdout, stderr } = await ended;

    expect(stderr).toMatch(new RegExp(`Worker .*/${doomed.child.pid} is gone`));
    expect(broken.output).toMatch(/Playing/);
    const local = practiceIn(cup.folder, "local.db");
    expect(local).toHaveLength(4 * 220 + 3);
    expect(practiceIn(cup.folder, "farm.db")).toEqual(local);
    const { state, boards } = JSON.parse(stdout);
    const statuses = ({ entries }) =>
      Object.fromEntries(entries.map(({ submission, status }) => [submission, status]));
    const finalists = { python: "ok", random: "ok", noisy: "ok", "ppo-per-host": "ok" };
    expect([status, state, ...boards.map(statuses)]).toEqual([
      0,
      "finished",
      finalists,
      { ...finalists, rare: "error", large: "memory", misfit: "invalid" },
    ]);
  });

  test("lanes follow the workers, and a slow entry holds up no other, nor plays on when abandoned", async () => {
    await using place = await farm();
    const sender = await place.sender();
    const workers = await Promise.all([place.worker(), place.worker("--workers 2")]);
    await until(() => sender.backend.lanes === 3);
    const commandsInTwoSeconds = async () => {
      const count = async () => (await place.admin.info("stats")).match(/processed:(\d+)/)[1];
      const before = await count();
      await sleep(2000);
      return (await count()) - before;
    };

    const slow = sender.begin(endless("slow"), patiently(SHORT_GAME, 2000), "Sloths");
    await until(() => workers.every((worker) => sandboxesOf(worker).length > 0));
    const [quick, run] = [moduleBundle(RANDOM), runOn(SHORT_GAME, 450)];
    const outcome = await sender.play(quick, run, { owner: "Owls" });
    expect(resultOf(outcome)).toEqual(await locally(quick, run));
    slow.abort();
    await until(() => workers.every((worker) => sandboxesOf(worker).length === 0));
    expect(workers.map(({ output }) => output).join()).not.toMatch(/silent|Left a chunk/);

    // A beat of three processes, with orders for two, is 18 commands, however many chunks they name.
    for (const owner of "abc") sender.begin(endless(owner), patiently(), owner);
    await until(
      () => workers.flatMap(({ output }) => output.match(/Playing \w /g) ?? []).length === 3,
    );
    expect(await commandsInTwoSeconds()).toBeLessThan(4 * 18);

    await kill(workers[1]);
    await until(() => sender.backend.lanes === 1);
  });

  test("a worker that cannot play a bundle leaves it to one that can, even one that comes later", async () => {
    await using place = await farm();
    const noNumpy = folderWith();
    execFileSync(PYTHON, ["-m", "venv", "--without-pip", noNumpy]);
    await Promise.all([
      withPython(place, { PATH: noNumpy }),
      withPython(place, { TMPDIR: join(noNumpy, "missing") }),
      place.worker("--workers 4 --python", {}, noNumpy),
    ]);
    const sender = await place.sender();
    const [bundle, run] = [
      pythonBundle("python"),
      runOn({ ...SHORT_GAME, phaseTicks: [1, 1, 1] }, 700),
    ];
    const { message } = await sender.play(bundle, run).catch((error) => error);
    for (const cause of [/^no worker can play it: /, /bubblewrap/, /numpy/, /missing/])
      expect(message).toMatch(cause);
    expect(await sender.play(moduleBundle(RANDOM), runOn())).toMatchObject({ status: "ok" });

    await withPython(place);
    await until(() => sender.backend.lanes === 7);
    const lanes = [];
    const outcome = await sender.play(bundle, run, {
      onChunk: () => lanes.push(sender.backend.lanes),
    });
    expect(resultOf(outcome)).toEqual(await locally(bundle, run));
    expect(lanes.at(-1)).toBe(1);
    expect(sender.output.match(/cannot play every entry/g)).toHaveLength(3);
  });

  test("an import counts against an entry only if no worker has the package", async () => {
    await using place = await farm();
    const [bare, stocked] = [folderWith(), folderWith()];
    for (const folder of [bare, stocked])
      execFileSync(PYTHON, ["-m", "venv", "--without-pip", folder]);
    const [site] = globSync("lib/*/site-packages", { cwd: stocked });
    writeFileSync(join(stocked, site, "rare.py"), "raise SystemExit('rare is here')");
    await Promise.all(
      [bare, stocked].map((python) => place.worker("--workers 2 --python", {}, python)),
    );
    const sender = await place.sender();
    await until(() => sender.backend.lanes === 4);
    const importing = async (name) => {
      const manifest = { name, command: ["python3", "-c", `import ${name}`] };
      return (await sender.play(folderWith({ "submission.json": manifest }), runOn())).message;
    };
    for (let round = 0; round < 6; round++) expect(await importing("rare")).toMatch(/rare is here/);
    expect(await importing("absent")).toMatch(/No module named 'absent'/);
  });

  // These mostly wait.
  test.concurrent("a worker has one set of lanes for all senders and arenas", async () => {
    await using place = await farm();
    const worker = await place.worker();
    const [one, two, three] = await Promise.all([0, 1, 2].map(() => place.sender()));
    const playing = () => worker.output.match(/(?<=Playing )\w+/g);
    const first = one.begin(endless("first"), patiently(), "Owls");
    await said(worker, /Playing first/);
    two.begin(endless("second", { arena: "attack-graph" }), patiently({ extends: "tiny" }), "Owls");
    await sleep(200);
    three.begin(endless("spare"), patiently(), "Larks");
    await said(worker, /Playing spare/);
    await sleep(3500);
    expect(playing()).toEqual(["first", "spare"]);
    first.abort();
    await said(worker, /Playing second/);
  });

  test.concurrent("a Redis that dies, restarts empty or hangs is reported, and nothing is lost", async () => {
    await using place = await farm();
    const [worker, sender] = [await withPython(place), await place.sender()];
    const [bundle, run] = [pythonBundle("python", 1), runOn(SHORT_GAME, 2)];
    const bothSay = (pattern) => Promise.all([said(worker, pattern), said(sender, pattern)]);
    const first = sender.play(bundle, run);
    await until(() => sandboxesOf(worker).length > 0);
    await place.killRedis();
    await bothSay(/Lost Redis at 127\.0\.0\.1:\d+: .*Waiting/);
    // Its answer has nowhere to go, and another run begins meanwhile.
    const second = sender.play(installedPath("submissions/sleep"), run, { owner: "Owls" });
    await sleep(2000);
    await place.restartRedis();
    await bothSay(/is back/);
    expect(resultOf(await first)).toEqual(await locally(bundle, run));
    expect(await second).toMatchObject({ status: "ok" });
    expect(worker.output.match(/Playing python/g)).toHaveLength(1);

    place.signalRedis("SIGSTOP");
    const third = sender.play(moduleBundle(RANDOM), run);
    await bothSay(/is back.*Lost Redis/s);
    place.signalRedis("SIGCONT");
    await bothSay(/is back.*is back/s);
    expect(await third).toMatchObject({ status: "ok" });
    expect(worker.output + sender.output).not.toContain("hunter2");
  });

  test.concurrent("a suspended sender goes on when it is resumed, though Redis has forgotten it", async () => {
    await using place = await farm();
    const worker = await withPython(place);
    const cup = contest({ episodes: 101 });
    await cup.redoubt("submit", pythonBundle("python", 1));
    const { child, ended } = cup.start(
      `leaderboard --run --competition cup.json --json --redis ${place.url}`,
    );
    await whenReady(child, /^/);
    await said(worker, /Playing python/);
    child.kill("SIGSTOP");
    await said(worker, /A sender has gone silent/);
    await until(() => sandboxesOf(worker).length === 0);
    for (const key of await place.admin.keys("*"))
      if (key !== ROSTER) expect(await place.admin.ttl(key)).not.toBe(-1);
    await place.admin.flushall();
    child.kill("SIGCONT");
    const { status, stdout, stderr } = await ended;
    expect([status, stderr]).toEqual([0, expect.not.stringMatching(/Lost|gone/)]);
    const local = await cup.json(
      "evaluate --scenario short.json --episodes 101 --seed 7 --db local.db --python",
      PYTHON,
      pythonBundle("python"),
    );
    expect(JSON.parse(stdout).boards[0].entries[0].mean).toBe(local.results[0].mean);
  });

  test.concurrent("a chunk under which workers keep dying goes to no more of them", async () => {
    await using place = await farm();
    for (const name of ["a", "b", "c", "d"]) {
      await place.admin.set(presenceKey(name), JSON.stringify({ name, lanes: 1 }));
      await place.admin.sadd(ROSTER, name);
    }
    const playing = (await place.sender())
      .play(moduleBundle(RANDOM), runOn())
      .catch((error) => error);
    for (let dead = 0; dead < 3; dead++) {
      await until(async () => (await place.admin.keys("*:inbox:?")).length > dead);
      for (const inbox of await place.admin.keys("*:inbox:?"))
        await place.admin.del(presenceKey(inbox.at(-1)));
    }
    expect((await playing).message).toBe("3 workers died while they played it");
  });

  test("a server waits for a worker, and says so; one that is stopped finishes its chunk first", async () => {
    await using place = await farm();
    const cup = contest({ episodes: 2 });
    const token = await cup.tokenFor("Owls");
    const server = await cup.serve(`--redis ${place.url}`);
    await server.upload(token, await zipOf(acting("")));
    await said(server, /Waiting for a "redoubt worker"/);
    const worker = await place.worker();
    await said(worker, /Playing/);
    expect(await kill(worker, "SIGTERM")).toBe(0);
    expect(await server.settled()).toMatchObject([{ rank: 1, team: "Owls" }]);
    await kill(server, "SIGTERM");
  });

  test("a run of another rules version, or too large for Redis, ends with its cause", async () => {
    await using place = await farm();
    await place.worker();
    const sender = await place.sender();
    const folder = moduleBundle(RANDOM);
    const bundle = await readBundle(folder);
    const run = await enter(bundle, await runOn());
    const other = { ...run, match: { ...run.match, rulesVersion: 99 } };
    await place.admin.set(parcelsOf({ bundle }, run).run.key, JSON.stringify(other));
    await expect(sender.play(folder, run)).rejects.toThrow(/no worker .* rules version 99/);

    await place.admin.config("SET", "maxmemory", "4mb");
    const large = moduleBundle(RANDOM, {}, { data: new Uint8Array(8e6) });
    await expect(sender.play(large, runOn())).rejects.toThrow(/^Redis at .*maxmemory/);
  });

  test("a Redis that is not there, or refuses the user, is named without its password", async () => {
    await using place = await farm();
    await place.admin.acl("SETUSER", "reader", "on", ">hunter2", "~*", "+@read", "+@connection");
    for (const [url, cause] of [
      [`redis://:hunter2@127.0.0.1:${await freePort()}`, /ECONNREFUSED/],
      [place.url.replace("hunter2", "hunter22"), /WRONGPASS/],
      [place.url.replace("redoubt:", "reader:"), /NOPERM/],
    ]) {
      const { status, stderr } = await workspace().redoubt(`worker --redis ${url}`);
      expect([status, stderr]).toEqual([
        2,
        expect.stringMatching(/^redoubt: Redis at 127\.0\.0\.1:\d+: .*\n$/),
      ]);
      expect(stderr).toMatch(cause);
      expect(stderr).not.toContain("hunter2");
    }
  });
});
