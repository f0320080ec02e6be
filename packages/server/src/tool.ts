import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { cp, mkdtempDisposable, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { installedPath } from "@redoubt/sim-core";

/** Where an organiser who works in a checkout may keep files of their own. */
const DATA_FOLDERS = ["scenarios", "competitions", "submissions", "docs"];

const run = promisify(execFile);
const manifestIn = (root: string) => JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** What `npm pack` calls this release. */
export const toolName = (root = installedPath(".")) => `redoubt-${manifestIn(root).version}.tgz`;

async function untrackedIn(root: string): Promise<Set<string>> {
  if (!existsSync(join(root, ".git"))) return new Set();
  const flags = ["ls-files", "-z", "--others", "--directory", "--", ...DATA_FOLDERS];
  const { stdout } = await run("git", flags, { cwd: root });
  return new Set(
    stdout
      .split("\0")
      .filter(Boolean)
      .map((path) => resolve(root, path)),
  );
}

/** This very release as an npm package, so that teams practise under the rules that score them. */
export async function packTool(root = installedPath(".")): Promise<Buffer> {
  // Packing would otherwise build again, under the running server.
  const { scripts: _, workspaces: __, ...kept } = manifestIn(root);
  const untracked = await untrackedIn(root);
  await using copy = await mkdtempDisposable(join(tmpdir(), "redoubt-tool-"));
  for (const name of [...kept.files, "README.md", "LICENSE"]) {
    if (!existsSync(join(root, name))) continue;
    await cp(join(root, name), join(copy.path, name), {
      recursive: true,
      filter: (path) => !untracked.has(resolve(path)),
    });
  }
  await writeFile(join(copy.path, "package.json"), JSON.stringify(kept, null, 2));
  await run("npm", ["pack", "--silent", "--offline"], { cwd: copy.path });
  return await readFile(join(copy.path, toolName(root)));
}
