// Tells whether dist/ was built from the sources as they are now.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const root = dirname(import.meta.dirname);
const stamp = join(root, "dist/.sources");

export function hashOfSources(wanted = /^/) {
  const sources = readdirSync(join(root, "packages"), { recursive: true, encoding: "utf8" })
    .filter(
      (file) =>
        /\.(tsx?|c|css|html|svg)$/.test(file) && !/\.test\.ts$|testing|node_modules/.test(file),
    )
    .filter((file) => wanted.test(file))
    .map((file) => join("packages", file));
  const hash = createHash("sha256");
  for (const file of [
    ...sources.sort(),
    "package-lock.json",
    ...["assemblyscript", "build", "bundling", "webassembly"].map((name) => `scripts/${name}.ts`),
    "scripts/require-node.js",
  ]) {
    hash.update(file).update(readFileSync(join(root, file)));
  }
  return hash.digest("hex");
}

export const recordBuild = () => writeFileSync(stamp, hashOfSources());
export const isBuilt = () => existsSync(stamp) && readFileSync(stamp, "utf8") === hashOfSources();
