import { createRequire } from "node:module";

/** In a terminal's columns. The library takes a twentieth of a second to load, which plain text need not wait for. */
export default function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return createRequire(import.meta.url)("string-width").default(text);
}
