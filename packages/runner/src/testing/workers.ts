import { spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Game } from "@redoubt/arenas";
import { until, workspace } from "@redoubt/cli/testing/redoubt";
import { freePort, kill, whenReady } from "@redoubt/cli/testing/serving";
import { readScenario } from "@redoubt/sim-core";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { Redis } from "ioredis";
import { openBackend, readBundle, runOf, Scheduler } from "../index.ts";
import { SHORT_GAME } from "./bundles.ts";

/** The manual's own line, so that every test has no more rights than it gives. */
const ACL = readFileSync(new URL("../../../../docs/workers.md", import.meta.url), "utf8")
  .match(/^user redoubt .*$/m)[0]
  .replace("PASSWORD", "hunter2");

export const said = (speaker, pattern) => until(() => pattern.test(speaker.output));

/** The agents' processes that it has started, with any that have ended and were never reaped. */
export const sandboxesOf = ({ child: { pid } }) =>
  spawnSync("ps", ["-o", "comm=", "--ppid", `${pid}`], { encoding: "utf8" })
    .stdout.split("\n")
    .filter((name) => /^(bwrap|node)/.test(name));

export async function runOn(scenario = SHORT_GAME, episodes = 3, limits = {}) {
  return runOf((await Game.open(readScenario(scenario))).match, 0, episodes, limits);
}

/** A Redis of its own, and the means to put workers and senders on it. */
export async function farm() {
  const port = await freePort();
  const cwd = folderWith({ "redis.conf": `port ${port}\nbind 127.0.0.1\nsave ""\n${ACL}\n` });
  const url = `redis://redoubt:hunter2@127.0.0.1:${port}`;
  const stack = new AsyncDisposableStack();
  const lasting = async (child, ready) => {
    stack.defer(() => child.kill("SIGKILL"));
    return whenReady(child, ready);
  };
  const startRedis = () =>
    lasting(spawn("redis-server", ["redis.conf"], { cwd }), /Ready to accept/);
  let server = await startRedis();
  const admin = new Redis(port, "127.0.0.1").on("error", () => {});
  stack.defer(() => admin.disconnect());
  return {
    url,
    admin,
    signalRedis: (signal) => server.child.kill(signal),
    killRedis: () => kill(server),
    async restartRedis() {
      server = await startRedis();
    },
    worker: (flags = "--workers 1", env = {}, ...more) =>
      lasting(workspace({}, env).start(`worker --redis ${url} ${flags}`, ...more).child, /Ready/),
    async sender() {
      const sender = { output: "" };
      const backend = await openBackend({ redis: url }, (message) => {
        sender.output += `${message}\n`;
      });
      const scheduler = new Scheduler(stack.use(backend));
      async function play(folder, run, more = {}) {
        const bundle = await readBundle(folder);
        return scheduler.play({ run: await run, load: () => ({ bundle }), ...more });
      }
      /** Returns the means to abandon it. */
      function begin(folder, run, owner) {
        const controller = new AbortController();
        stack.defer(() => controller.abort());
        play(folder, run, { owner, signal: controller.signal }).catch(() => {});
        return controller;
      }
      return Object.assign(sender, { backend, play, begin });
    },
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}
