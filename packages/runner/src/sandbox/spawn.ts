import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { isDeepStrictEqual } from "node:util";
import type { Launch } from "./launch.ts";
import { OWN_GROUP } from "./signals.ts";

const SPARE_MILLISECONDS = 2000;

let spare: { launch: Launch; child: ChildProcess; expiry: NodeJS.Timeout } | undefined;

function spawnNew({ argv: [program, ...args], cwd, env }: Launch): ChildProcess {
  return spawn(program, args, {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    ...OWN_GROUP,
  });
}

const handlesOf = (child: ChildProcess) => [child, ...(child.stdio.slice(1) as Socket[])];

/** Starts the host of modules before it is needed. It runs nothing until then, and ends when its pipe does. */
export function spawnSpare(launch: Launch): void {
  if (spare) return;
  const child = spawnNew(launch);
  const drop = () => {
    if (spare?.child !== child) return;
    spare = undefined;
    child.kill("SIGKILL");
  };
  spare = { launch, child, expiry: setTimeout(drop, SPARE_MILLISECONDS).unref() };
  child.on("error", drop).on("exit", drop);
  for (const handle of handlesOf(child)) handle?.unref();
}

/** An agent's process, which speaks on descriptor 3. */
export function spawnAgent(launch: Launch): ChildProcess {
  if (spare === undefined || !isDeepStrictEqual(spare.launch, launch)) return spawnNew(launch);
  const { child, expiry } = spare;
  spare = undefined;
  clearTimeout(expiry);
  for (const handle of handlesOf(child)) handle.ref();
  return child;
}
