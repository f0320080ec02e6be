import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installedPath } from "@redoubt/sim-core";
import { folder } from "./measuring.ts";

const SECONDS = 15;

/** Runs a second of AFL++'s persistent mode on one core, or undefined if it is not installed. */
export function aflRunsPerSecond(): number | undefined {
  if (spawnSync("afl-clang-fast", ["--version"]).status !== 0) return undefined;
  const flags = [
    "AFL_SKIP_CPUFREQ",
    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
    "AFL_NO_UI",
    "AFL_DONT_OPTIMIZE",
  ];
  const env = { ...process.env, ...Object.fromEntries(flags.map((flag) => [flag, "1"])) };
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd: folder, env, stdio: "pipe" });
  mkdirSync(join(folder, "seeds"));
  writeFileSync(join(folder, "seeds/zeros"), Buffer.alloc(8));
  run("afl-clang-fast", "-o", "toy", installedPath("scripts/bench/simple-loop.c"));
  run("afl-fuzz", "-i", "seeds", "-o", "afl", "-V", `${SECONDS}`, "-G", "8", "--", "./toy");
  const stats = readFileSync(join(folder, "afl/default/fuzzer_stats"), "utf8");
  return Number(/^execs_per_sec *: (.*)$/m.exec(stats)?.[1]);
}
