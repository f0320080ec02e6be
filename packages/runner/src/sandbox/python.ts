import { execFileSync } from "node:child_process";
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "@redoubt/sim-core";
import type { Files } from "../bundle/files.ts";
import { exitStatusOf, type Launch } from "./launch.ts";

const PRINTS_PATHS = `import json, site, sys
print(json.dumps([sys.executable, sys.prefix, sys.base_prefix, getattr(sys, "_base_executable", sys.executable), *site.getsitepackages()]))`;

/** On Windows, a virtual environment has it in `Scripts`, and a conda one at its top. */
function interpreterIn(folder: string): string {
  const places = ["bin/python3", "Scripts/python.exe", "python.exe"];
  return places.map((place) => resolve(folder, place)).find(existsSync) ?? folder;
}

/** Asks the interpreter where it lives, since a virtual environment also needs the one it was made from. */
export function inspectPython(path: string): { bin: string; paths: string[] } {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  const interpreter = isFolder ? interpreterIn(path) : path;
  try {
    const answer = execFileSync(interpreter, ["-I", "-c", PRINTS_PATHS], {
      encoding: "utf8",
      stdio: "pipe",
    });
    const paths: string[] = JSON.parse(answer);
    const [executable, prefix, basePrefix] = paths;
    // A virtual environment is known by where its link lies, and any other by where a link leads.
    return { bin: dirname(prefix === basePrefix ? realpathSync(executable) : executable), paths };
  } catch {
    throw new InputError(
      `--python: ${path} does not run; give a Python environment's folder, or its interpreter`,
    );
  }
}

const FINDS_LIBRARIES =
  "import sys; del sys.path[0]; import importlib.util as u; sys.exit(not all(map(u.find_spec, sys.argv[1:])))";

/** Our client needs numpy, and an interpreter without it is not the submission's fault. */
export function checkClientRuns(
  [program, ...args]: string[],
  files: Files,
  launchOf: (command: string[]) => Launch,
): void {
  const importsClient = ([name, bytes]: [string, Uint8Array]) =>
    name.endsWith(".py") &&
    /^[ \t]{0,80}(import .{0,200}\b|from )redoubt\b/m.test(new TextDecoder().decode(bytes));
  const usesStandIn = args.includes("redoubt.cyborg");
  if (!/^python3?$/.test(program) || !(usesStandIn || [...files].some(importsClient))) return;
  const needs = usesStandIn ? ["numpy", "gymnasium"] : ["numpy"];
  if (exitStatusOf(launchOf([program, "-c", FINDS_LIBRARIES, ...needs])) !== 0) {
    throw new InputError(
      `the bundle needs a ${program} with ${needs.join(" and ")}; name such an environment with --python`,
    );
  }
}
