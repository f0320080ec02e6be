import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  fieldError,
  InputError,
  installedPath,
  messageOf,
  parseJson,
  spellingOf,
  unknownName,
} from "@redoubt/sim-core";
import { SubmissionError } from "../failure.ts";
import { CHALLENGE_ENTRY, challengeManifest, isChallenge } from "./challenge.ts";
import { bundlePath, type Files } from "./files.ts";
import { readFolder } from "./folder.ts";
import { MANIFEST, type Manifest, parseManifest } from "./manifest.ts";

export interface Bundle {
  /** Of the paths and bytes of its files: the same for a folder and for any zip of it. */
  hash: string;
  manifest: Manifest;
  files: Files;
}

export function shippedBundles(): string[] {
  return readdirSync(installedPath("submissions"), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);
}

const hasBundle = (folder: string) =>
  [MANIFEST, CHALLENGE_ENTRY].some((name) => existsSync(join(folder, name)));

/** The path of a bundle given as a path or as a shipped name. The user's own folder comes first. */
export function locateBundle(reference: string): string {
  if (hasBundle(reference)) return reference;
  if (shippedBundles().includes(reference)) return installedPath(`submissions/${reference}`);
  if (existsSync(reference))
    return [MANIFEST, CHALLENGE_ENTRY].includes(basename(reference))
      ? dirname(reference)
      : reference;
  const meant = spellingOf(reference, shippedBundles());
  if (meant !== undefined) return locateBundle(meant);
  throw new InputError(
    `${unknownName("bundle", reference, shippedBundles())}, or the path of a folder or a zip`,
  );
}

/** Reads a folder or a zip. Whatever is wrong inside it makes the submission `invalid`. */
export async function readBundle(path: string, leaveOut: readonly string[] = []): Promise<Bundle> {
  try {
    if (!statSync(path).isDirectory())
      return newBundle(await (await import("./zip.ts")).readZip(path), path);
    // Said at once, since a folder given by mistake may be huge.
    if (!hasBundle(path)) throw noManifest(path);
    return newBundle(readFolder(path, leaveOut), path);
  } catch (error) {
    if (error instanceof InputError) throw new SubmissionError("invalid", error.message);
    throw new InputError(`${path}: cannot be read: ${messageOf(error)}`);
  }
}

export async function zipBundle({ files }: Bundle): Promise<Buffer> {
  return (await import("./zip.ts")).writeZip(files);
}

/** Throws an `InputError` for whatever is wrong inside it. */
export async function unzipBundle(bytes: Buffer, source: string): Promise<Bundle> {
  return newBundle(await (await import("./zip.ts")).readZip(source, bytes), source);
}

/** The bundle with that team in its manifest, and so with a hash that no other team's has. */
export function asTeam(bundle: Bundle, team: string): Bundle {
  if (bundle.manifest.team === team) return bundle;
  const given = parseJson(bundle.files.get(MANIFEST) as Uint8Array, MANIFEST) as object;
  return bundleOf(withManifest(bundle.files, { ...given, team }), bundle.manifest.name);
}

const withManifest = (files: Files, manifest: object): Files =>
  new Map([...files, [MANIFEST, Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`)]]);

const noManifest = (source: string) =>
  new InputError(`${source}: has no ${MANIFEST} at its top; "redoubt init" writes an example`);

/** A manifest is parsed by the thread that asks, and a longer one would hold that up. */
const MAX_MANIFEST_KB = 256;

function newBundle(found: Files, source: string): Bundle {
  const entry = found.get(CHALLENGE_ENTRY);
  if (entry !== undefined && !found.has(MANIFEST))
    return bundleOf(withManifest(found, challengeManifest(entry)), source);
  if ((found.get(MANIFEST)?.length ?? 0) > MAX_MANIFEST_KB * 1024)
    throw fieldError(`${source}/${MANIFEST}`, "", `is over the limit of ${MAX_MANIFEST_KB} KB`);
  return bundleOf(found, source);
}

/** It must take whatever any release has stored, so later rules belong elsewhere. */
export function bundleOf(found: Files, source: string): Bundle {
  const bytes = found.get(MANIFEST);
  if (bytes === undefined) throw noManifest(source);
  const manifest = parseManifest(bytes, `${source}/${MANIFEST}`);
  const checkNamed = (key: string, name: string) => {
    if (found.has(bundlePath(name))) return bundlePath(name);
    const problem = `${name} is not a file of the bundle; correct the name`;
    throw fieldError(`${source}/${MANIFEST}`, key, problem);
  };
  if ("entry" in manifest) checkNamed("entry", manifest.entry);
  if (isChallenge(manifest)) checkNamed("challenge", CHALLENGE_ENTRY);
  // Training leaves its checkpoint and metrics beside a policy, which can read neither.
  const only = "policy" in manifest ? [MANIFEST, checkNamed("policy", manifest.policy)] : null;
  const files = new Map(
    [...found]
      .filter(([name]) => only?.includes(name) ?? true)
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );
  const hash = createHash("sha256");
  for (const [name, contents] of files)
    hash.update(`${name}\0${contents.length}\0`).update(contents);
  return { hash: hash.digest("hex"), manifest, files };
}
