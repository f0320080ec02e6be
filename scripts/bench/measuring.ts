import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { installedPath } from "@redoubt/sim-core";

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
