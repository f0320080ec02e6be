import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { bundlePath, type Files, isClutter, linkError, SizeGuard } from "./files.ts";
import { checkPaths } from "./paths.ts";

/** `leaveOut` has the paths of what the running command itself writes, such as its database. */
export function readFolder(folder: string, leaveOut: readonly string[]): Files {
  const ours = new Set(leaveOut.map((path) => resolve(path)));
  const guard = new SizeGuard(folder);
  const paths: string[] = [];
  const walk = (inside: string) => {
    for (const entry of readdirSync(join(folder, inside), { withFileTypes: true })) {
      const path = inside + entry.name;
      if (isClutter(path) || ours.has(resolve(folder, path))) continue;
      if (entry.isDirectory()) {
        const isVirtualEnvironment = existsSync(join(folder, path, "pyvenv.cfg"));
        if (!isVirtualEnvironment) walk(`${path}/`);
      } else if (entry.isFile()) {
        guard.add(statSync(join(folder, path)).size);
        paths.push(path);
      } else throw linkError(folder, path);
    }
  };
  walk("");
  checkPaths(paths.map(bundlePath), folder);
  return new Map(paths.map((path) => [bundlePath(path), readFileSync(join(folder, path))]));
}
