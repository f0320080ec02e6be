import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadArena } from "@redoubt/arenas";
import { until } from "@redoubt/cli/testing/redoubt";
import {
  contest,
  freePort,
  kill,
  startRedis,
  whenReady,
  zipOf,
} from "@redoubt/cli/testing/serving";
import { acting, describeWith, moduleBundle } from "@redoubt/runner/testing/bundles";
import { installedPath } from "@redoubt/sim-core";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import Database from "better-sqlite3";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { queueOf } from "./messages.ts";

const SLOW = `let sum = 0;
export default ({ random, layout }) => ({ act() {
  for (let i = 0; i < 2e4; i++) sum += i % 7;
  return Math.floor(random() * layout.actions.length);
} });`;

/** All that is stored of the runs, but for when they were played. */
function runsIn(folder, name) {
  const db = new Database(join(folder, name));
  const rows = db
    .prepare(
      `SELECT bundle, status, message, mean, stdev, runs.figures, log, episode, episodes.figures AS row
       FROM runs LEFT JOIN episodes ON run = id ORDER BY bundle, episode`,
    )
    .all();
  db.close();
  return rows;
}

describeWith("redis-server")("workers through Redis", () => {
  const cup = contest({ episodes: 750 });
  let url, redis, queue, arena;
  const startWorker = () =>
    whenReady(cup.start(`worker --workers 1 --redis ${url}`).child, /Ready/);

  beforeAll(async () => {
    url = await startRedis(cup.folder);
    redis = new Redis(url);
    arena = await loadArena("enterprise");
    queue = new Queue(queueOf(arena), { connection: redis });
  });
  afterAll(async () => {
    await queue.close();
    redis.disconnect();
  });

  test("two workers, one killed in mid-chunk, store exactly what this machine does", async () => {
    const bundles = [
      moduleBundle(SLOW, { name: "slow" }),
      moduleBundle(acting(`if (tick === 9 && context.random() < 0.001) throw new Error("rare")`)),
      moduleBundle(acting(`if (tick === 0 && context.random() < 0.01) console.log("é")`)),
      "ppo-per-host",
      folderWith({
        "submission.json": { name: "misfit", policy: "policy" },
        policy: readFileSync(installedPath("submissions/ppo-per-host/policy.safetensors")),
      }),
    ];
    for (const db of ["local.db", "farm.db"]) await cup.redoubt(`submit --db ${db}`, ...bundles);
    await cup.redoubt("leaderboard --run --competition cup.json --db local.db");

    const [doomed, survivor] = await Promise.all([startWorker(), startWorker()]);
    const { ended } = cup.start(
      `leaderboard --run --competition cup.json --db farm.db --redis ${url}`,
    );
    await until(
      async () => /Playing slow/.test(doomed.output) && (await queue.getActiveCount()) === 2,
    );
    await kill(doomed);
    await ended;
    const local = runsIn(cup.folder, "local.db");
    expect(local).toHaveLength(3 * 750 + 2);
    expect(runsIn(cup.folder, "farm.db")).toEqual(local);
    expect(await redis.keys("redoubt:order:*")).toEqual([]);
    expect(await queue.getWaitingCount()).toBe(0);
    expect(await kill(survivor, "SIGTERM")).toBe(0);
  });

  test("a server waits for a worker, says so, and then scores through it", async () => {
    const token = await cup.tokenFor("Owls");
    const server = await cup.serve(`--redis ${url}`);
    await server.upload(token, await zipOf(acting("")));
    await until(() => /Waiting for a "redoubt worker"/.test(server.output));
    const worker = await startWorker();
    expect(await server.settled()).toMatchObject([{ rank: 1, team: "Owls" }]);
    await kill(worker, "SIGTERM");
  });

  test("a worker takes nothing of another rules version, and refuses it in its own queue", async () => {
    const rulesVersion = arena.rulesVersion + 1;
    const other = new Queue(queueOf({ ...arena, rulesVersion }), { connection: redis });
    const data = { run: "r", rulesVersion, chunk: { seed: 0, first: 0, count: 1 } };
    const [untouched, refused] = [await other.add("chunk", data), await queue.add("chunk", data)];
    await startWorker();
    await until(() => refused.isFailed());
    expect((await queue.getJob(refused.id)).failedReason).toMatch(
      `of rules version ${rulesVersion}`,
    );
    expect(await untouched.getState()).toBe("waiting");
    await other.close();
  });

  test("a Redis that is not there is named, without its password", async () => {
    const { status, stderr } = await cup.redoubt(
      `worker --redis redis://:hunter2@127.0.0.1:${await freePort()}`,
    );
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/^redoubt: Redis at 127\.0\.0\.1:\d+: .*ECONNREFUSED.*\n$/),
    ]);
    expect(stderr).not.toContain("hunter2");
  });
});
