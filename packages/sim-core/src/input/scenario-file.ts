import { hash } from "node:crypto";
import { existsSync, globSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { installedPath } from "../install-root.ts";
import { fieldError, InputError, inField, unknownName } from "./errors.ts";
import { readJsonFile } from "./json-text.ts";
import { spellingOf } from "./names.ts";

export const DEFAULT_ARENA = "enterprise";

const MAX_ANCESTORS = 100;
const MAX_ATTACHMENT_BYTES = 16 * 2 ** 20;
const MAX_FOLDER_BYTES = 4 * 2 ** 20;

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

/** `patch` has keys that replace the scenario's own, under the same name. */
export function readScenario(
  reference: ScenarioReference,
  from = ".",
  patch: JsonObject = {},
): ScenarioDocument {
  const file =
    typeof reference === "string"
      ? openScenario(reference, from)
      : { name: "custom", source: "scenario", folder: from, contents: reference };
  const { name, source } = file;
  const { arena = DEFAULT_ARENA, ...data } = merge(inherit(file, []), patch, file, "");
  const digest = hash("sha256", JSON.stringify([arena, data]));
  return { name, source, arena: String(arena), hash: digest, data };
}

/** Whether it names a shipped scenario, whatever its switches. */
export function isShippedScenario(reference: string): boolean {
  const name = reference.replace(/(\+[\w-]{1,64}){1,64}$/, "");
  return [name, familyOf(name)].some((each) => spellingOf(each, shippedNames("scenarios")));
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
  const path = pathFrom(from, reference);
  if (isFile(path)) return path;
  const meant = spellingOf(reference, shipped);
  if (meant !== undefined) return locate(what, folder, meant, from);
  throw new InputError(`${unknownName(what, reference, shipped)}, or the path of a JSON file`);
}

interface ScenarioFile {
  name: string;
  source: string;
  /** What its paths are relative to. */
  folder: string;
  contents: unknown;
}

const isFile = (path: string) => existsSync(path) && statSync(path).isFile();
export const pathFrom = (folder: string, path: string) =>
  isAbsolute(path) ? path : join(folder, path);
const familyOf = (name: string) => name.replace(/-\d{1,9}$/, "-N");

/** `web+HT1+HT3` is `web` with those `switches`, and `chain-200` is `chain-N` with 200 for "N". */
function openScenario(reference: string, from: string): ScenarioFile {
  const [, base, suffix] = reference.match(/^(.+?)((?:\+[\w-]+)+)$/) ?? [];
  if (base !== undefined && !isFile(pathFrom(from, reference))) {
    const file = openScenario(base, from);
    const switches = [...new Set(suffix.slice(1).split("+"))].sort();
    const contents = isObject(file.contents) ? { ...file.contents, switches } : file.contents;
    return { ...file, name: [file.name, ...switches].join("+"), contents };
  }
  const isMember =
    isShippedScenario(reference) && !spellingOf(reference, shippedNames("scenarios"));
  const path = locate("scenario", "scenarios", isMember ? familyOf(reference) : reference, from);
  const file = { source: path, folder: dirname(path), contents: readJsonFile(path) };
  if (!isMember) return { ...file, name: basename(path, ".json").normalize() };
  const number = Number(reference.split("-").at(-1));
  const contents = JSON.parse(JSON.stringify(file.contents).replaceAll('"N"', `${number}`));
  const name = basename(path, ".json").replace(/N$/, `${number}`);
  return { ...file, name, source: name, contents };
}

function inherit(file: ScenarioFile, visited: string[]): JsonObject {
  const { contents, source, folder } = file;
  if (!isObject(contents)) throw fieldError(source, "", "must hold an object in { }");
  const { extends: parent, description: _, $schema: __, ...own } = contents;
  if (parent === undefined) return merge({}, own, file, "");
  if (typeof parent !== "string")
    throw fieldError(source, "extends", "must be a scenario's name or path");

  if (visited.length === MAX_ANCESTORS)
    throw fieldError(
      source,
      "extends",
      `the chain is over the limit of ${MAX_ANCESTORS} files; join some`,
    );
  const base = inField(source, "extends", () => openScenario(parent, folder));
  if (visited.includes(resolve(base.source))) {
    throw fieldError(source, "extends", `"${parent}" leads back to this file; break the circle`);
  }
  return merge(inherit(base, [...visited, resolve(base.source)]), own, file, "");
}

/** JSON Merge Patch (RFC 7396), except that removing what is not there is taken for a misspelling. */
function merge(base: JsonObject, patch: JsonObject, file: ScenarioFile, field: string): JsonObject {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(patch)) {
    const inherited = merged.get(key);
    if (value === null) {
      if (!merged.delete(key)) {
        throw fieldError(
          file.source,
          field + key,
          "null removes an inherited key, but none has this name; leave it out",
        );
      }
    } else if (isObject(value) && typeof value.$file === "string") {
      merged.set(
        key,
        inField(file.source, field + key, () => attach(value, file.folder)),
      );
    } else if (isObject(value) && typeof value.$folder === "string") {
      const path = pathFrom(file.folder, value.$folder);
      merged.set(
        key,
        inField(file.source, field + key, () => attachFolder(path)),
      );
    } else if (isObject(value)) {
      merged.set(key, merge(isObject(inherited) ? inherited : {}, value, file, `${field}${key}.`));
    } else if (value !== undefined) {
      merged.set(key, value);
    }
  }
  return Object.fromEntries([...merged].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** A file's bytes become part of the scenario, so that its hash, the store and workers all have them. */
function attach({ $file, $hint = "correct the path" }: JsonObject, folder: string): JsonObject {
  const path = pathFrom(folder, String($file));
  if (!isFile(path)) throw new InputError(`${path} is not a file; ${$hint}`);
  if (statSync(path).size > MAX_ATTACHMENT_BYTES)
    throw new InputError(`${path} is over the limit of ${MAX_ATTACHMENT_BYTES / 2 ** 20} MB`);
  return { base64: readFileSync(path, "base64") };
}

/** The distinct contents of its files, at any depth, shortest first. Names are left out, and hidden files. */
function attachFolder(folder: string): JsonObject {
  if (!existsSync(folder) || isFile(folder))
    throw new InputError(`${folder} is not a folder; correct the path`);
  const contents = new Set<string>();
  let bytes = 0;
  for (const name of globSync("**", { cwd: folder })) {
    const path = join(folder, name);
    if (!isFile(path)) continue;
    bytes += statSync(path).size;
    if (bytes > MAX_FOLDER_BYTES)
      throw new InputError(
        `${folder} is over the limit of ${MAX_FOLDER_BYTES / 2 ** 20} MB; leave some files out`,
      );
    contents.add(readFileSync(path, "base64"));
  }
  return { base64: [...contents].sort().sort((a, b) => a.length - b.length) };
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
