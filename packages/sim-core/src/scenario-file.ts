import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { fieldError, InputError, inField, unknownName } from "./errors.ts";
import { installedPath } from "./install-root.ts";
import { readJsonFile } from "./json-text.ts";

export const DEFAULT_ARENA = "enterprise";

type JsonObject = Record<string, unknown>;

/** A shipped name, a path, or the contents of a scenario file. */
export type ScenarioReference = string | JsonObject;

/** A scenario with `extends` applied, as plain data. Its arena has yet to check it. */
export interface ScenarioDocument {
  name: string;
  /** Where it came from, for error messages. */
  source: string;
  arena: string;
  /** Depends on `arena` and `data` alone: not on the name, the description or the order of keys. */
  hash: string;
  /** The numbers of the game, with every object's keys sorted. */
  data: JsonObject;
}

export function readScenario(reference: ScenarioReference, from = "."): ScenarioDocument {
  const path =
    typeof reference === "string" ? locate("scenario", "scenarios", reference, from) : undefined;
  const source = path ?? "scenario";
  const contents = path === undefined ? reference : readJsonFile(path);
  const { arena = DEFAULT_ARENA, ...data } = inherit(
    contents,
    source,
    path ? dirname(path) : from,
    [],
  );
  return {
    name: path === undefined ? "custom" : basename(path, ".json").normalize(),
    source,
    arena: String(arena),
    hash: createHash("sha256")
      .update(JSON.stringify([arena, data]))
      .digest("hex"),
    data,
  };
}

/** The names of the JSON files shipped in `folder`. */
export function shippedNames(folder: string): string[] {
  return readdirSync(installedPath(folder))
    .filter((file) => file.endsWith(".json"))
    .map((file) => basename(file, ".json"));
}

/** Finds a JSON file given as a shipped name or as a path relative to the folder `from`. */
export function locate(what: string, folder: string, reference: string, from: string): string {
  const shipped = shippedNames(folder);
  if (shipped.includes(reference)) return installedPath(`${folder}/${reference}.json`);
  const path = isAbsolute(reference) ? reference : join(from, reference);
  if (existsSync(path) && statSync(path).isFile()) return path;
  throw new InputError(`${unknownName(what, reference, shipped)}, or the path of a JSON file`);
}

function inherit(contents: unknown, source: string, folder: string, visited: string[]): JsonObject {
  if (!isObject(contents)) throw fieldError(source, "", "must hold an object in { }");
  const { extends: parent, description: _, $schema: __, ...own } = contents;
  if (parent === undefined) return merge({}, own, source, "");
  if (typeof parent !== "string")
    throw fieldError(source, "extends", "must be a scenario's name or path");

  const path = inField(source, "extends", () => locate("scenario", "scenarios", parent, folder));
  if (visited.includes(resolve(path))) {
    throw fieldError(source, "extends", `"${parent}" leads back to this file; break the circle`);
  }
  const base = inherit(readJsonFile(path), path, dirname(path), [...visited, resolve(path)]);
  return merge(base, own, source, "");
}

/** JSON Merge Patch (RFC 7396), except that removing what is not there is taken for a misspelling. */
function merge(base: JsonObject, patch: JsonObject, source: string, field: string): JsonObject {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(patch)) {
    const inherited = merged.get(key);
    if (value === null) {
      if (!merged.delete(key)) {
        throw fieldError(
          source,
          field + key,
          "null removes an inherited key, but none has this name; leave it out",
        );
      }
    } else if (isObject(value)) {
      merged.set(
        key,
        merge(isObject(inherited) ? inherited : {}, value, source, `${field}${key}.`),
      );
    } else if (value !== undefined) {
      merged.set(key, value);
    }
  }
  return Object.fromEntries([...merged].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
