import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { InputError, messageOf } from "@redoubt/sim-core";

/** Call before long work, so that it is not done for nothing. */
export function checkNew(paths: Iterable<string>, force: boolean): void {
  for (const path of paths) {
    const stats = attempt(path, () => lstatSync(path, { throwIfNoEntry: false }));
    if (stats?.isDirectory()) throw new InputError(`${path}: is a folder; give a file's name`);
    if (stats && !force)
      throw new InputError(`${path}: exists already; pass --force to replace it`);
  }
}

/** Writes none of the files if any exists, unless `force` is set. */
export function writeNew(files: ReadonlyMap<string, string | Uint8Array>, force: boolean): void {
  checkNew(files.keys(), force);
  for (const [path, contents] of files) {
    attempt(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, contents, { flag: force ? "w" : "wx" });
    });
  }
}

function attempt<Value>(path: string, action: () => Value): Value {
  try {
    return action();
  } catch (error) {
    throw new InputError(`${path}: cannot be written: ${messageOf(error)}`);
  }
}
