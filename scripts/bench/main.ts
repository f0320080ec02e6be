import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { usageOf } from "@redoubt/runner";
import { installedPath } from "@redoubt/sim-core";
import { fillStore } from "./large-store.ts";
import type { LibraryCase } from "./library.ts";

/** Measured once, on the machine and by the method that docs/benchmarks.md gives. */
const CYBORG = { stepsPerSecond: 50.35, secondsForOfficialRun: 991 };
const TICKS = 498;
const PYTHON = process.env.REDOUBT_TEST_PYTHON ?? "python3";
const TEN_TIMES_THE_HOSTS = {
  extends: "cage4",
  hosts: { servers: { min: 10, max: 60 }, users: { min: 30, max: 100 } },
};

const folder = mkdtempSync(join(tmpdir(), "redoubt-bench-"));
const whole = (value: number) => Number(value.toPrecision(3)).toLocaleString("en-US");
const speed = (steps: number) =>
  `${whole(steps)} steps/s, ${whole(steps / CYBORG.stepsPerSecond)}× CybORG`;

async function median(times: number, measure: () => number | Promise<number>): Promise<number> {
  const values = [];
  while (values.length < times) values.push(await measure());
  return values.sort((a, b) => a - b)[times >> 1];
}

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

/** Runs the whole command, start-up and storing included. */
async function command(line: string, watch?: (pid: number) => void): Promise<number> {
  const started = performance.now();
  const child = spawn(process.execPath, [installedPath("dist/cli.js"), ...line.split(" ")], {
    cwd: folder,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const timer = watch && setInterval(watch, 100, child.pid as number);
  const [status] = await once(child, "exit");
  clearInterval(timer);
  if (status !== 0) throw new Error(`redoubt ${line} exited with status ${status}`);
  return (performance.now() - started) / 1000;
}

const evaluation = (bundle: string, episodes: number) => async () => {
  const seconds = await median(3, () => command(`evaluate ${bundle} --episodes ${episodes}`));
  return `${seconds.toFixed(2)} s, ${speed((episodes * TICKS) / seconds)}`;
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
    return `${seconds.toFixed(2)} s, ${whole(CYBORG.secondsForOfficialRun / seconds)}× CybORG`;
  },
  "evaluate, 20,000 episodes": evaluation("round-robin-v2", 20_000),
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
    await fillStore(join(folder, "large.db"), 1000, 1000);
    writeFileSync(
      join(folder, "cup.json"),
      JSON.stringify({ scenarios: ["cage4"], red: ["finite-state"], episodes: 1000, seed: 0 }),
    );
    return `${(await median(5, () => command("leaderboard --db large.db --competition cup.json"))).toFixed(2)} s`;
  },
};

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`);
try {
  for (const [name, measure] of Object.entries(BENCHMARKS)) {
    if (name.includes(process.argv[2] ?? "")) console.log(`${name.padEnd(46)}${await measure()}`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
