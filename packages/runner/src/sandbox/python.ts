import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "@redoubt/sim-core";
import type { Files } from "../bundle/files.ts";
import type { Launch } from "./launch.ts";

/** Asks the interpreter where it lives, since a virtual environment also needs the one it was made from. */
export function inspectPython(path: string): { bin: string; folders: string[] } {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  const interpreter = isFolder ? resolve(path, "bin/python3") : path;
  const script =
    "import json, sys; print(json.dumps([sys.executable, sys.prefix, sys.base_prefix]))";
  try {
    const answer = execFileSync(interpreter, ["-I", "-c", script], {
      encoding: "utf8",
      stdio: "pipe",
    });
    const [executable, ...prefixes]: string[] = JSON.parse(answer);
    const folders = [...new Set(prefixes)].filter(
      (prefix) => !["/", "/usr", "/usr/local"].includes(prefix),
    );
    return { bin: dirname(executable), folders };
  } catch {
    throw new InputError(
      `--python: ${path} does not run; give a Python environment's folder, or its interpreter`,
    );
  }
}

const FINDS_NUMPY =
  "import sys; del sys.path[0]; import importlib.util as u; sys.exit(not u.find_spec('numpy'))";

/** Our client needs numpy, and an interpreter without it is not the submission's fault. */
export function checkClientRuns(
  [program]: string[],
  files: Files,
  launchOf: (command: string[]) => Launch,
): void {
  const importsClient = ([name, bytes]: [string, Uint8Array]) =>
    name.endsWith(".py") &&
    /^\s*(import .*\b|from )redoubt\b/m.test(new TextDecoder().decode(bytes));
  if (!/^python3?$/.test(program) || ![...files].some(importsClient)) return;
  const { argv, env, cwd } = launchOf([program, "-c", FINDS_NUMPY]);
  if (spawnSync(argv[0], argv.slice(1), { env, cwd }).status !== 0) {
    throw new InputError(
      `the bundle needs a ${program} with numpy; name such an environment with --python`,
    );
  }
}
