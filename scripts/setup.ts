// Installs and builds whatever is missing or out of date. It must run with no dependency installed.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { isBuilt, root } from "./freshness.ts";

process.chdir(root);

function run(command: string) {
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", "inherit", "inherit"] });
  if (status !== 0) process.exit(status ?? 1);
}

const changedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes this file when an installation has succeeded.
if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  console.error("Installing dependencies.");
  run("npm ci --include=dev --loglevel=error");
}
if (!isBuilt()) run("npm run --silent build");
