import {
  existsSync,
  mkdirSync,
  mkdtempDisposableSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { InputError, messageOf } from "@redoubt/sim-core";

/** Call before long work, so that it is not done for nothing. */
export function checkNew(paths: Iterable<string>, force: boolean): void {
  for (const path of paths) {
    const stats = attempt(path, () => statSync(path, { throwIfNoEntry: false }));
    if (stats?.isFile() === false)
      throw new InputError(
        `${path}: is a ${stats.isDirectory() ? "folder" : "device"}; give a file's name`,
      );
    if (stats && !force)
      throw new InputError(`${path}: exists already; pass --force to replace it`);
  }
}

/** Writes none of the files if any exists, unless `force` is set. */
export function writeNew(files: ReadonlyMap<string, string | Uint8Array>, force: boolean): void {
  checkNew(files.keys(), force);
  for (const [path, contents] of files)
    writeWhole(path, (draft) => writeFileSync(draft, contents, { flush: true }));
}

/** Puts a file in its place only once it is whole, so that a full disk spoils nothing that was there. */
export function writeWhole(path: string, write: (draft: string) => void): void {
  attempt(path, () => {
    const target = existsSync(path) ? realpathSync(path) : path;
    mkdirSync(dirname(target), { recursive: true });
    using scratch = mkdtempDisposableSync(join(dirname(target), ".redoubt-"));
    const draft = join(scratch.path, "draft");
    write(draft);
    renameSync(draft, target);
  });
}

export const makeFolder = (path: string) =>
  attempt(path, () => mkdirSync(path, { recursive: true }));

function attempt<Value>(path: string, action: () => Value): Value {
  try {
    return action();
  } catch (error) {
    throw new InputError(`${path}: cannot be written: ${messageOf(error)}`);
  }
}
