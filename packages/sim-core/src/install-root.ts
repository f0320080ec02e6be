import { fileURLToPath } from "node:url";

const ROOT = new URL(import.meta.url.endsWith(".ts") ? "../../../" : "../", import.meta.url);

/** A path inside the installed package, whether this code runs from source or from `dist/`. */
export function installedPath(relative: string): string {
  return fileURLToPath(new URL(relative, ROOT));
}
