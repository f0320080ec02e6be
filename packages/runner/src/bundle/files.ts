import { posix } from "node:path";
import { InputError } from "@redoubt/sim-core";

/** A bundle's files, by their paths inside it. */
export type Files = ReadonlyMap<string, Uint8Array>;

export const MAX_BUNDLE_BYTES = 100 * 2 ** 20;
export const MAX_BUNDLE_FILES = 2000;

/** What systems and tools leave in a folder, and hidden files, which often hold secrets. */
const CLUTTER =
  /^(\..*|__MACOSX|__pycache__|node_modules|Thumbs\.db|desktop\.ini|redoubt\.db(-.*)?)$/i;

export function isClutter(path: string): boolean {
  return path.split("/").some((part) => CLUTTER.test(part));
}

/** One spelling for each path, whatever system it was typed on. */
export function bundlePath(typed: string): string {
  return posix.normalize(typed.replaceAll("\\", "/")).normalize();
}

/** Counts files as they are listed, so that an oversized bundle is refused before it is read. */
export class SizeGuard {
  private files = 0;
  private bytes = 0;

  constructor(private readonly source: string) {}

  add(bytes: number): void {
    this.bytes += bytes;
    if (++this.files > MAX_BUNDLE_FILES) this.refuse(`${MAX_BUNDLE_FILES} files`);
    if (this.bytes > MAX_BUNDLE_BYTES) this.refuse(`${MAX_BUNDLE_BYTES / 2 ** 20} MB`);
  }

  private refuse(limit: string): never {
    throw new InputError(
      `${this.source}: is over the limit of ${limit}; remove what the agent does not need`,
    );
  }
}

export function linkError(source: string, path: string): InputError {
  return new InputError(`${source}: ${path} is a link or a device; put a plain file in its place`);
}
