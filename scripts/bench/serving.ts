import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import type { PublicBoard } from "@redoubt/server";
import autocannon from "autocannon";
import getPort from "get-port";
import { largeStore } from "./large-store.ts";
import { command, folder, start, whole } from "./measuring.ts";

const SLOW_AGENT = `let sum = 0;
export default ({ layout }) => ({ act() {
  for (let turn = 0; turn < 5000; turn++) sum = (sum + turn) % 1009;
  return layout.sleep;
} });`;

export function printed(stream: Readable, pattern: RegExp): Promise<string> {
  return new Promise((resolve, reject) => {
    stream.on("data", (bytes) => pattern.test(`${bytes}`) && resolve(`${bytes}`));
    stream.on("end", () => reject(new Error(`a process ended before it printed ${pattern}`)));
  });
}

export async function stop(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, "exit");
}

function writeBundle(name: string, code: string): string {
  mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, name, "submission.json"), JSON.stringify({ name, entry: "agent.js" }));
  writeFileSync(join(folder, name, "agent.js"), code);
  return name;
}

/** The whole board at every request. With `isScoring`, new entries keep changing it meanwhile. */
export async function leaderboardApi(isScoring: boolean): Promise<string> {
  const flags = await largeStore();
  const server = start(`serve --port 0 --json ${flags}`);
  try {
    const { url } = JSON.parse(await printed(server.stdout, /url/));
    const board = `${url}/api/boards/practice-cup`;
    const { byteLength } = await (await fetch(board)).arrayBuffer();
    if (isScoring) {
      const code = "export default ({ layout }) => ({ act: () => layout.sleep });";
      const bundles = Array.from({ length: 40 }, (_, index) => writeBundle(`late-${index}`, code));
      await command(`submit ${flags} ${bundles.join(" ")}`);
    }
    const { requests, latency, errors, non2xx } = await autocannon({
      url: board,
      connections: 10,
      duration: 10,
    });
    if (errors + non2xx > 0) throw new Error(`${errors + non2xx} requests failed`);
    const { entries } = (await (await fetch(board)).json()) as PublicBoard;
    if (isScoring && entries.every(({ status }) => status === "ok"))
      throw new Error("the scoring ended too soon");
    const kb = whole(byteLength / 1024);
    return `${whole(requests.average)} requests/s of ${kb} KB; 99% in ${latency.p99} ms, all in ${latency.max} ms`;
  } finally {
    await stop(server);
  }
}

/** Each worker plays one chunk at a time. */
export async function workerScaling(): Promise<string> {
  if (spawnSync("redis-server", ["--version"]).status !== 0) return "skipped: needs redis-server";
  const cup = { scenarios: ["cage4"], red: ["finite-state"], episodes: 800, seed: 0 };
  writeFileSync(join(folder, "slow.json"), JSON.stringify(cup));
  const port = await getPort({ host: "127.0.0.1" });
  const url = `redis://127.0.0.1:${port}`;
  const redis = spawn("redis-server", ["--port", `${port}`, "--bind", "127.0.0.1", "--save", ""], {
    cwd: folder,
  });
  const workers: ChildProcess[] = [];
  async function timeWithOneMore(): Promise<number> {
    const worker = start(`worker --workers 1 --redis ${url}`);
    const db = `--db workers-${workers.push(worker)}.db`;
    await printed(worker.stderr, /Ready/);
    await command(`submit ${writeBundle("slow", SLOW_AGENT)} ${db}`);
    return command(`leaderboard --run --competition slow.json --redis ${url} ${db}`);
  }
  try {
    await printed(redis.stdout, /Ready to accept/);
    const [one, two] = [await timeWithOneMore(), await timeWithOneMore()];
    return `${(one / two).toFixed(2)}×: ${two.toFixed(1)} s against ${one.toFixed(1)} s`;
  } finally {
    for (const child of [...workers, redis]) await stop(child);
  }
}
