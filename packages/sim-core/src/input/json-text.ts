import { readFileSync, statSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { InputError, inField, messageOf } from "./errors.ts";

export const MAX_JSON_BYTES = 4 * 2 ** 20;
const MAX_DEPTH = 100;

export interface Discretion {
  /** The file may hold passwords, so no message quotes a value of it. */
  isSecret?: boolean;
}

export function readJsonFile(path: string, discretion?: Discretion): unknown {
  return parseJson(readSmallFile(path), path, discretion);
}

export function readTextFile(path: string): string {
  const bytes = readSmallFile(path);
  return inField(path, "", () => decode(bytes));
}

function readSmallFile(path: string): Uint8Array {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a file");
    checkSize(stats.size);
    return readFileSync(path);
  } catch (error) {
    throw new InputError(`${path}: cannot be read: ${messageOf(error)}`);
  }
}

/** Parses JSON as people type it: a byte-order mark, comments and trailing commas are fine. */
export function parseJson(bytes: Uint8Array, source: string, discretion: Discretion = {}): unknown {
  try {
    checkSize(bytes.length);
    return parseText(decode(bytes), discretion);
  } catch (error) {
    const problem = error instanceof RangeError ? "is nested too deeply" : messageOf(error);
    throw new InputError(`${source}: ${problem}`);
  }
}

function checkSize(size: number): void {
  if (size > MAX_JSON_BYTES) {
    throw new Error(`it is over the limit of ${MAX_JSON_BYTES / 2 ** 20} MB for a JSON file`);
  }
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError("is not UTF-8 text; save it with the UTF-8 encoding");
  }
}

function parseText(text: string, { isSecret }: Discretion): unknown {
  const lineAt = (offset: number) => `line ${text.slice(0, offset).split(/\r\n|\r|\n/).length}`;
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (tree === undefined || errors.length > 0) {
    const [{ error, offset, length }] = errors;
    const problem = printParseErrorCode(error)
      .replace(/(?<=.)(?=[A-Z])/g, " ")
      .toLowerCase();
    const found =
      length > 0 ? JSON.stringify(text.slice(offset, offset + Math.min(length, 30))) : "the end";
    const place = isSecret && length > 0 ? "" : ` at ${found}`;
    throw new Error(`${lineAt(offset)}: ${problem}${place}; correct the JSON there`);
  }

  const toValue = ({ type, value, children = [] }: Node, depth = 0): unknown => {
    if (depth > MAX_DEPTH) throw new RangeError();
    if (type === "array") return children.map((child) => toValue(child, depth + 1));
    if (type !== "object") return value;
    const entries = new Map<string, unknown>();
    for (const property of children) {
      const [key, member] = property.children ?? [];
      if (entries.has(key.value)) {
        throw new Error(
          `${lineAt(key.offset)}: ${JSON.stringify(key.value)} is given twice; keep one`,
        );
      }
      entries.set(key.value, toValue(member, depth + 1));
    }
    return Object.fromEntries(entries);
  };
  return toValue(tree);
}
