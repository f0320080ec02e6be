import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { installedPath } from "@redoubt/sim-core";
import type { LibraryCase } from "./library.ts";

/** Each measures one thing, and says what it found. */
export type Benchmarks = Record<string, () => Promise<string>>;

export const PYTHON = process.env.REDOUBT_TEST_PYTHON ?? "python3";
export const folder = mkdtempSync(join(tmpdir(), "redoubt-bench-"));
export const whole = (value: number) => Number(value.toPrecision(3)).toLocaleString("en-US");

export async function median(
  times: number,
  measure: () => number | Promise<number>,
): Promise<number> {
  const values = [];
  while (values.length < times) values.push(await measure());
  return values.sort((a, b) => a - b)[times >> 1];
}

export const start = (line: string) =>
  spawn(process.execPath, [installedPath("dist/cli.js"), ...line.split(" ")], { cwd: folder });

/** Runs the whole command, start-up and storing included. */
export async function command(line: string, watch?: (pid: number) => void): Promise<number> {
  const started = performance.now();
  const child = start(line);
  const printed = text(child.stderr);
  child.stdout.resume();
  const timer = watch && setInterval(watch, 100, child.pid as number);
  const [status] = await once(child, "exit");
  clearInterval(timer);
  if (status !== 0)
    throw new Error(`redoubt ${line} exited with status ${status}: ${await printed}`);
  return (performance.now() - started) / 1000;
}

export const timed =
  (line: string, times = 3) =>
  async () =>
    `${(await median(times, () => command(line))).toFixed(2)} s`;

export const replaying = (bundleAndFlags: string) => async () => {
  await command(`evaluate ${bundleAndFlags} --episodes 5`);
  return timed(`replay ${bundleAndFlags}`)();
};

const printedNumbers = (program: string, ...args: string[]) =>
  execFileSync(program, args, {
    encoding: "utf8",
    env: { ...process.env, PYTHONPATH: installedPath("packages/python-client/src") },
  })
    .split(" ")
    .map(Number);

/** Steps a second, and the peak memory of the process. */
export async function libraryRun(options: LibraryCase): Promise<{ steps: number; mb: number }> {
  const script = installedPath("dist/bench-library.js");
  let mb = 0;
  const steps = await median(3, () => {
    const printed = printedNumbers(process.execPath, script, JSON.stringify(options));
    mb = Math.max(mb, Math.round(printed[1]));
    return printed[0];
  });
  return { steps, mb };
}

export const withPython = (measure: () => Promise<string>) => async () =>
  spawnSync(PYTHON, ["-c", "import numpy, gymnasium"]).status === 0
    ? measure()
    : "skipped: set REDOUBT_TEST_PYTHON to a Python with numpy and gymnasium";

export function pythonSteps(scenario: string, size: number, rounds: number): Promise<number> {
  const script = installedPath("scripts/bench/environments.py");
  return median(3, () => printedNumbers(PYTHON, script, scenario, `${size}`, `${rounds}`)[0]);
}
