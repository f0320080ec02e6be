import { posix } from "node:path";
import type { Loader } from "esbuild";
import type { Files } from "../bundle/files.ts";

export const LOADERS = new Map<string, Loader>([
  [".ts", "ts"],
  [".mts", "ts"],
  [".cts", "ts"],
  [".js", "js"],
  [".mjs", "js"],
  [".cjs", "js"],
  [".json", "json"],
]);

/** Of any file that cannot be imported, the compiler needs only the name. */
export function sourcesOf(files: Files): Files {
  const isSource = (name: string) => LOADERS.has(posix.extname(name));
  return new Map(
    [...files].map(([name, bytes]) => [name, isSource(name) ? bytes : new Uint8Array()]),
  );
}
