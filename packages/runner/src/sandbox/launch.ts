import { spawnSync } from "node:child_process";
import { installedPath } from "@redoubt/sim-core";
import type { Limits } from "../limits.ts";

/** How to start one agent process. */
export interface Launch {
  kind: "module" | "confined" | "trusted";
  argv: string[];
  cwd?: string;
  /** The whole environment: nothing is inherited. */
  env: Record<string, string>;
}

/** Runs a short check of our own to its end. */
export function exitStatusOf({ argv: [program, ...args], env, cwd }: Launch): number | null {
  return spawnSync(program, args, { env, cwd, stdio: "ignore" }).status;
}

/** Node under its permission model, with no network, and one file to read: its own program. */
export function moduleLaunch({ memoryMb }: Limits): Launch {
  const host = installedPath("dist/module-host.cjs");
  return {
    kind: "module",
    argv: [
      process.execPath,
      "--permission",
      `--allow-fs-read=${host}`,
      "--no-warnings",
      "--expose-gc",
      // Above the limit, so that we stop it, and learn where it was, before V8 aborts it.
      `--max-old-space-size=${Math.ceil(2 * memoryMb)}`,
      "--max-semi-space-size=4",
      host,
      String(memoryMb),
    ],
    env: { TZ: "UTC" },
  };
}
