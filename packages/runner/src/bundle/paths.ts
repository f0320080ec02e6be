import { InputError } from "@redoubt/sim-core";
import { MAX_BUNDLE_FILES } from "./files.ts";

/** What file systems take. A path is well short of their limit, since it is unpacked into a folder of ours. */
const MAX_NAME_BYTES = 255;
const MAX_PATH_BYTES = 1024;

/** The start of a name that may be of any length. */
export const abridged = (name: string) => (name.length > 60 ? `${name.slice(0, 60)}…` : name);

/** Call it before any work on a path whose time grows faster than its length. */
export function checkPathLength(path: string, source: string): void {
  const refuse = (what: string) =>
    new InputError(`${source}: ${abridged(path)} has a ${what} bytes; shorten it`);
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) throw refuse(`path of over ${MAX_PATH_BYTES}`);
  if (path.split(/[/\\]/).some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES))
    throw refuse(`name of over ${MAX_NAME_BYTES}`);
}

/** Refuses paths that could not all be written as files inside one folder. */
export function checkPaths(paths: Iterable<string>, source: string): void {
  const files = new Set<string>();
  const folders = new Set<string>();
  for (const path of paths) {
    checkPathLength(path, source);
    if (path.split("/").some((name) => ["", ".", ".."].includes(name)))
      throw new InputError(`${source}: the path ${path} leaves the bundle; rename the file`);
    if (files.has(path)) throw new InputError(`${source}: holds ${path} twice; remove one`);
    files.add(path);
    for (let slash = path.indexOf("/"); slash >= 0; slash = path.indexOf("/", slash + 1))
      folders.add(path.slice(0, slash));
    if (folders.size > MAX_BUNDLE_FILES)
      throw new InputError(`${source}: is over the limit of ${MAX_BUNDLE_FILES} folders`);
  }
  const [both] = files.intersection(folders);
  if (both !== undefined)
    throw new InputError(`${source}: ${both} is both a file and a folder; rename one`);
}
