import { spawnSync } from "node:child_process";

/** Node's program and the shared libraries that it loads, which for conda's lie beside the user's files. */
export function nodeFiles(program: string): string[] {
  // The loader then lists them, as it does for ldd.
  const { stdout } = spawnSync(program, ["--version"], {
    env: { LD_TRACE_LOADED_OBJECTS: "1" },
    encoding: "utf8",
  });
  return [program, ...(stdout?.match(/(?<=^\t(\S+ => )?)\/.*(?= \(0x)/gm) ?? [])];
}
