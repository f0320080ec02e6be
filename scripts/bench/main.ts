import { execFileSync, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { usageOf } from "@redoubt/runner";
import { installedPath } from "@redoubt/sim-core";
import { largeStore } from "./large-store.ts";
import type { LibraryCase } from "./library.ts";
import { liveRound } from "./live-scoring.ts";
import { command, folder, median, whole } from "./measuring.ts";
import { leaderboardApi, workerScaling } from "./serving.ts";

/** Measured once, on the machine and by the method that docs/benchmarks.md gives. */
const CYBORG_STEPS_PER_SECOND = 35.95;
const TICKS = 498;
const PYTHON = process.env.REDOUBT_TEST_PYTHON ?? "python3";
const TEN_TIMES_THE_HOSTS = {
  extends: "cage4",
  hosts: { servers: { min: 10, max: 60 }, users: { min: 30, max: 100 } },
};

const speed = (steps: number) =>
  `${whole(steps)} steps/s, ${whole(steps / CYBORG_STEPS_PER_SECOND)}× CybORG`;

const printedNumber = (program: string, ...args: string[]) =>
  Number(
    execFileSync(program, args, {
      encoding: "utf8",
      env: { ...process.env, PYTHONPATH: installedPath("packages/python-client/src") },
    }),
  );

const library = (options: LibraryCase) => async () =>
  speed(
    await median(3, () =>
      printedNumber(
        process.execPath,
        installedPath("dist/bench-library.js"),
        JSON.stringify(options),
      ),
    ),
  );

const evaluation = (bundle: string, episodes: number) => async () => {
  const seconds = await median(3, () => command(`evaluate ${bundle} --episodes ${episodes}`));
  return `${seconds.toFixed(2)} s, ${speed((episodes * TICKS) / seconds)}`;
};

/** `rounds` of 64 episodes, and the evaluation that ends every run. */
const training = (flags: string, rounds: number) => async () => {
  const steps = rounds * 64 * TICKS;
  const seconds = await command(`train --out policy --force --steps ${steps} ${flags}`.trim());
  return `${whole(steps / seconds)} steps/s`;
};

const peakMemory = (episodes: number) => async () => {
  let peak = 0;
  await command(`evaluate round-robin-v2 --episodes ${episodes}`, async (pid) => {
    const { memoryMb } = await usageOf(pid);
    peak = Math.max(peak, memoryMb);
  });
  return `${Math.round(peak)} MB`;
};

const withPython = (measure: () => Promise<string>) => async () =>
  spawnSync(PYTHON, ["-c", "import numpy, gymnasium"]).status === 0
    ? measure()
    : "skipped: set REDOUBT_TEST_PYTHON to a Python with numpy and gymnasium";

const pythonEnvironment = (size: number, rounds: number) =>
  withPython(async () =>
    speed(
      await median(3, () =>
        printedNumber(
          PYTHON,
          installedPath("scripts/bench/environments.py"),
          `${size}`,
          `${rounds}`,
        ),
      ),
    ),
  );

const BENCHMARKS: Record<string, () => Promise<string>> = {
  "library, round-robin": library({ agent: "round-robin", episodes: 20_000 }),
  "library, batches of 1,000": library({ agent: "round-robin", episodes: 10_000, batchSize: 1000 }),
  "library, random defenders": library({ agent: "random", episodes: 3000 }),
  "library, discovery red": library({ agent: "round-robin", episodes: 5000, red: "discovery" }),
  "library, stealthy-red": library({
    agent: "round-robin",
    episodes: 2000,
    scenario: "stealthy-red",
  }),
  "library, ten times the hosts": library({
    agent: "round-robin",
    episodes: 3000,
    scenario: TEN_TIMES_THE_HOSTS,
  }),
  "library, single environment": library({ agent: "single", episodes: 2000 }),
  "evaluate, 100 episodes": async () => {
    const seconds = await median(9, () => command("evaluate round-robin-v2"));
    return `${seconds.toFixed(2)} s, ${whole((100 * TICKS) / CYBORG_STEPS_PER_SECOND / seconds)}× CybORG`;
  },
  "evaluate, 20,000 episodes": evaluation("round-robin-v2", 20_000),
  "evaluate, sentinel": evaluation("sentinel", 5000),
  "evaluate, ppo-per-host": evaluation("ppo-per-host", 2000),
  "evaluate, ppo-flat": evaluation("ppo-flat", 1000),
  "evaluate, Python agent, 1,000 episodes": withPython(async () => {
    await command("init snake --language python");
    return evaluation(`snake --python ${PYTHON}`, 1000)();
  }),
  "memory, 1,000 episodes": peakMemory(1000),
  "memory, 20,000 episodes": peakMemory(20_000),
  "memory, 100,000 episodes": peakMemory(100_000),
  "Python, one environment": pythonEnvironment(1, 60),
  "Python, batch of 256": pythonEnvironment(256, 12),
  "leaderboard, 1,000 entries of 1,000 episodes": async () => {
    const flags = await largeStore();
    return `${(await median(5, () => command(`leaderboard ${flags}`))).toFixed(2)} s`;
  },
  "train, default recipe": training("", 100),
  "train, on WASM": training("--backend wasm", 50),
  "train, flat network": training("--network flat", 15),
  "replay, one episode": async () => {
    await command("evaluate round-robin-v2");
    return `${(await median(5, () => command("replay round-robin-v2"))).toFixed(2)} s`;
  },
  "server, leaderboard": () => leaderboardApi(false),
  "server, leaderboard while scoring": () => leaderboardApi(true),
  "workers, two against one": workerScaling,
  "live scoring, 5,000 services": liveRound,
};

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`);
try {
  for (const [name, measure] of Object.entries(BENCHMARKS)) {
    if (name.includes(process.argv[2] ?? "")) console.log(`${name.padEnd(46)}${await measure()}`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
