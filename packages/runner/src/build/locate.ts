import { SourceMap } from "node:module";
import querystring from "node:querystring";
import { MODULE_URL } from "../sandbox/module-url.ts";

/** A longer one would hold up this thread for seconds, only to name a line. */
const MAX_MAP_CHARACTERS = 4 * 2 ** 20;

/** Turns a stack trace from the sandbox into the author's own files and lines, innermost first. */
export function locate(stack: string, sourceMap: string): string[] {
  if (sourceMap.length > MAX_MAP_CHARACTERS) return [];
  const map = new SourceMap(JSON.parse(sourceMap));
  return [...stack.matchAll(new RegExp(`${MODULE_URL}:(\\d+):(\\d+)`, "g"))].flatMap(
    ([, line, column]) => {
      // The sandbox puts one line before the script.
      const found = map.findEntry(Number(line) - 2, Number(column) - 1);
      if (!("originalSource" in found) || !found.originalSource) return [];
      // Unlike decodeURIComponent, it takes a stray "%" as it is.
      const file = querystring.unescape(found.originalSource);
      return `${file}:${found.originalLine + 1}:${found.originalColumn + 1}`;
    },
  );
}
