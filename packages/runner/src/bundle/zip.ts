import { buffer } from "node:stream/consumers";
import { InputError, messageOf } from "@redoubt/sim-core";
import yauzl, { type Entry } from "yauzl";
import yazl from "yazl";
import { bundlePath, type Files, isClutter, linkError, SizeGuard } from "./files.ts";
import { MANIFEST } from "./manifest.ts";
import { checkPathLength, checkPaths } from "./paths.ts";

const UTF8_FLAG = 0x800;
const MADE_ON_UNIX = 3;
const FILE_TYPE = 0o170000;
const REGULAR_FILE = 0o100000;
/** Clutter does not count as files, but listing it takes time too. */
const MAX_ENTRIES = 100_000;

/** Reads a zip file, or those bytes of one. Every entry is checked before any is unpacked. */
export async function readZip(path: string, bytes?: Buffer): Promise<Files> {
  let zip: yauzl.ZipFile | undefined;
  try {
    const options = { autoClose: false, decodeStrings: false };
    zip = await (bytes
      ? yauzl.fromBufferPromise(bytes, options)
      : yauzl.openPromise(path, options));
    const files = new Map<string, Uint8Array>();
    // yauzl fails a stream that holds more than its entry says, so the listed sizes can be trusted.
    for (const [name, entry] of await listFiles(zip, path)) {
      files.set(name, await buffer(await zip.openReadStreamPromise(entry)));
    }
    return withoutOuterFolder(files);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const wanted = bytes ? "a readable zip file" : "a folder or a readable zip file";
    throw new InputError(`${path}: is not ${wanted}: ${messageOf(error)}`);
  } finally {
    zip?.close();
  }
}

async function listFiles(zip: yauzl.ZipFile, source: string): Promise<Map<string, Entry>> {
  if (zip.entryCount > MAX_ENTRIES)
    throw new InputError(`${source}: is over the limit of ${MAX_ENTRIES} entries`);
  const guard = new SizeGuard(source);
  const entries = new Map<string, Entry>();
  let packedBytes = 0;
  for await (const entry of zip.eachEntry()) {
    // macOS writes UTF-8 names without saying so.
    const flags =
      entry.generalPurposeBitFlag | (entry.versionMadeBy >> 8 === MADE_ON_UNIX ? UTF8_FLAG : 0);
    const stored = yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false);
    checkPathLength(stored, source);
    if (yauzl.validateFileName(stored) !== null || stored.includes("\0")) {
      throw new InputError(
        `${source}: the path ${stored} leaves the bundle; zip the bundle's own folder`,
      );
    }
    const name = bundlePath(stored);
    if (name.endsWith("/") || isClutter(name)) continue;
    const type = (entry.externalFileAttributes >>> 16) & FILE_TYPE;
    if (type !== 0 && type !== REGULAR_FILE) throw linkError(source, name);
    if (entry.isEncrypted())
      throw new InputError(`${source}: is encrypted; zip it without a password`);
    if (entries.has(name)) throw new InputError(`${source}: holds ${name} twice; zip it again`);
    guard.add(entry.uncompressedSize);
    // Entries that share their bytes could keep us unpacking nothing for hours.
    packedBytes += entry.compressedSize;
    if (packedBytes > zip.fileSize)
      throw new InputError(`${source}: its entries overlap; zip it again`);
    entries.set(name, entry);
  }
  checkPaths(entries.keys(), source);
  return entries;
}

function withoutOuterFolder(files: Files): Files {
  const names = [...files.keys()];
  const folder = `${names[0]?.split("/")[0]}/`;
  if (files.has(MANIFEST) || !names.every((name) => name.startsWith(folder))) return files;
  return new Map([...files].map(([name, bytes]) => [name.slice(folder.length), bytes]));
}

/** The same files always give the same bytes. */
export function writeZip(files: Files): Promise<Buffer> {
  const zip = new yazl.ZipFile();
  for (const [name, bytes] of files) {
    // A name such as "a:b" must not pass for one on a Windows drive.
    zip.addBuffer(Buffer.from(bytes), name.replace(/^[a-z]:/i, "./$&"), {
      mtime: new Date(2000, 0, 1),
      forceDosTimestamp: true,
    });
  }
  zip.end();
  return buffer(zip.outputStream);
}
