import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundleOf, zipBundle } from "@redoubt/runner";
import { SHORT_GAME } from "@redoubt/runner/testing/bundles";
import getPort from "get-port";
import { until, workspace } from "./redoubt.ts";

const started = [];
afterAll(() => {
  for (const child of started) child.kill("SIGKILL");
});

/** Collects what a lasting process prints, and resolves once that matches `ready`. */
export async function whenReady(child, ready) {
  started.push(child);
  const running = { child, output: "" };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (bytes) => {
      running.output += bytes;
    });
  }
  await until(() => ready.test(running.output) || child.exitCode !== null);
  expect(running.output).toMatch(ready);
  return running;
}

export async function kill({ child }, signal = "SIGKILL") {
  child.kill(signal);
  return (await once(child, "exit"))[0];
}

/** A live game's daemon, and the means to read its API. */
export async function scoring(place, line = "score game.json --json", ...more) {
  const running = await whenReady(place.start(line, ...more).child, /^\{.*\}$/m);
  const { url } = JSON.parse(running.output.match(/^\{.*\}$/m)[0]);
  const api = async (path) => (await fetch(`${url}/api${path}`)).json();
  return Object.assign(running, { url, api });
}

/** A folder with the competition "cup.json", and the means to serve it. */
export function contest(cup = {}, files = {}) {
  const rules = {
    scenarios: ["short.json"],
    red: ["finite-state"],
    episodes: 120,
    seed: 7,
    ...cup,
  };
  const place = workspace({ "short.json": SHORT_GAME, "cup.json": rules, ...files });
  const write = (name, contents) =>
    writeFileSync(join(place.folder, name), JSON.stringify(contents));
  const edit = (changes) => write("cup.json", { ...rules, ...changes });
  async function serve(flags = "", competition = "--competition cup.json") {
    const { child } = place.start(
      `serve --port 0 --json ${competition} ${flags}`.replace(/ +/g, " ").trim(),
    );
    const running = await whenReady(child, /^\{.*\}$/m);
    const { url, organiserToken } = JSON.parse(running.output.match(/^\{.*\}$/m)[0]);
    async function api(path, token, init = {}) {
      const headers = { ...(token && { authorization: `Bearer ${token}` }), ...init.headers };
      const response = await fetch(`${url}/api${path}`, { ...init, headers });
      const bytes = Buffer.from(await response.arrayBuffer());
      const isJson = response.headers.get("content-type")?.includes("json");
      return {
        code: response.status,
        headers: response.headers,
        body: isJson ? JSON.parse(bytes) : bytes,
      };
    }
    const upload = (token, body) => api("/uploads", token, { method: "POST", body });
    async function settled(board = "practice-cup") {
      let entries;
      await until(async () => {
        ({ entries } = (await api(`/boards/${board}`)).body);
        return entries?.every(({ status }) => status !== "missing");
      });
      return entries;
    }
    return Object.assign(running, { url, organiserToken, api, upload, settled });
  }
  const tokenFor = async (team) => (await place.json("token issue", team)).token;
  return { ...place, serve, tokenFor, write, edit };
}

export function zipOf(code, manifest = {}, more = {}) {
  const files = {
    "submission.json": JSON.stringify({ name: "test", entry: "agent.ts", ...manifest }),
    "agent.ts": code,
    ...more,
  };
  const bytes = Object.entries(files).map(([name, contents]) => [name, Buffer.from(contents)]);
  return zipBundle(bundleOf(new Map(bytes), "test"));
}

export const freePort = () => getPort({ host: "127.0.0.1" });

export async function startRedis(cwd) {
  const port = await freePort();
  const flags = ["--port", `${port}`, "--bind", "127.0.0.1", "--save", ""];
  await whenReady(spawn("redis-server", flags, { cwd }), /Ready to accept/);
  return `redis://127.0.0.1:${port}`;
}
