import { symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import * as fc from "fast-check";
import yazl from "yazl";
import { readBundle, zipBundle } from "./bundle.ts";

const MANIFEST = JSON.stringify({ name: "Zoë", entry: "agent.ts" });
const FILES = { "submission.json": MANIFEST, "agent.ts": "export default 1", "lib/é.ts": "" };

/** `edit` can change the finished bytes, to make what yazl refuses to. */
async function zipOf(files, { edit = (bytes) => bytes, modes = {} } = {}) {
  const zip = new yazl.ZipFile();
  for (const [name, text] of Object.entries(files)) {
    if (name.endsWith("/")) zip.addEmptyDirectory(name);
    else zip.addBuffer(Buffer.from(text), name, { mode: modes[name] });
  }
  zip.end();
  return join(folderWith({ "b.zip": edit(await buffer(zip.outputStream)) }), "b.zip");
}

const replacing = (from, to) => ({
  edit: (bytes) => Buffer.from(bytes.toString("latin1").replaceAll(from, to), "latin1"),
});
const inside = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [folder + name, text]));
const refusal = (message) => ({ status: "invalid", message: expect.stringMatching(message) });

/** Changes a field of each entry in the zip's directory. */
const editingEntries = (change) => ({
  edit(bytes) {
    for (let at = bytes.indexOf("PK\x01\x02"); at >= 0; at = bytes.indexOf("PK\x01\x02", at + 1))
      change(bytes.subarray(at));
    return bytes;
  },
});

test("a folder, and zips of it as people make them, are one bundle", async () => {
  const clutter = {
    ".DS_Store": "x",
    ".env": "KEY=1",
    "Thumbs.db": "x",
    "lib/desktop.ini": "x",
    "__pycache__/a.pyc": "x",
    "node_modules/a/index.js": "x",
  };
  const fromMac = {
    "my agent/": "",
    ...inside("my agent/", { ...FILES, ...clutter }),
    "__MACOSX/my agent/._agent.ts": "x",
  };
  const { "lib/é.ts": _, ...ascii } = FILES;
  const paths = [
    folderWith({ ...FILES, ...clutter, "venv/pyvenv.cfg": "", "redoubt.db": "x" }),
    await zipOf(FILES),
    await zipOf(fromMac),
    await zipOf(
      { ...ascii, "lib/e\u0301.ts": "" },
      editingEntries((entry) => entry.writeUInt16LE(entry.readUInt16LE(8) & ~0x800, 8)),
    ),
    await zipOf(inside("agent/", FILES), replacing("agent/", "agent\\")),
  ];
  const { hash } = await readBundle(folderWith(FILES));
  for (const path of paths)
    expect(await readBundle(path)).toMatchObject({ hash, manifest: { name: "Zoë" } });
});

test("packing keeps every file, and gives the same bytes each time", () => {
  const names = fc.stringMatching(/^([a-c ]{1,3}\/){0,2}[a-z:é中]{1,5}\.bin$/u);
  return fc.assert(
    fc.property(fc.dictionary(names, fc.uint8Array(), { maxKeys: 5 }), async (extras) => {
      const bundle = await readBundle(folderWith({ ...FILES, ...extras }));
      const zip = await zipBundle(bundle);
      const unpacked = await readBundle(join(folderWith({ "b.zip": zip }), "b.zip"));
      expect(unpacked.hash).toBe(bundle.hash);
      expect((await zipBundle(unpacked)).equals(zip)).toBe(true);
    }),
    { numRuns: 20 },
  );
});

test("a manifest may have a byte-order mark and CRLF", async () => {
  const saved = `\ufeff${JSON.stringify(JSON.parse(MANIFEST), null, 2).replaceAll("\n", "\r\n")}`;
  const { manifest } = await readBundle(await zipOf({ ...FILES, "submission.json": saved }));
  expect(manifest).toEqual({
    name: "Zoë",
    team: "",
    technique: "",
    arena: "enterprise",
    wrappers: [],
    entry: "agent.ts",
  });
});

test.each([
  [
    "a path that climbs out",
    { "xx/evil": "" },
    replacing("xx/evil", "../evil"),
    /\.\.\/evil leaves the bundle/,
  ],
  [
    "a Windows path that climbs out",
    { "xx/evil": "" },
    replacing("xx/evil", "..\\evil"),
    /leaves the bundle/,
  ],
  ["an absolute path", { xevil: "" }, replacing("xevil", "/evil"), /leaves the bundle/],
  ["a link", { link: "/etc/passwd" }, { modes: { link: 0o120777 } }, /link is a link/],
  ["a name twice", { "agent.tx": "" }, replacing("agent.tx", "agent.ts"), /holds agent\.ts twice/],
  ["a file that is a folder too", { lib: "" }, {}, /lib is both a file and a folder/],
  ["a name of 256 characters", { ["n".repeat(256)]: "" }, {}, /name of over 255 bytes/],
  ["a name of 256 bytes", { [`${"é".repeat(128)}/a`]: "" }, {}, /name of over 255 bytes/],
  [
    "a very long path",
    { [`${"a/".repeat(30_000)}a`]: "" },
    {},
    /: (a\/){30}… has a path of over 1024/,
  ],
  [
    "too many folders",
    Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`${n}/${"a/".repeat(500)}a`, ""])),
    {},
    /2000 folders/,
  ],
  [
    "a huge manifest",
    { "submission.json": MANIFEST.padEnd(2 ** 20) },
    {},
    /over the limit of 256 KB/,
  ],
  [
    "entries that overlap",
    {},
    editingEntries((entry) => entry.writeUInt32LE(200, 20)),
    /entries overlap/,
  ],
  [
    "too many files",
    Object.fromEntries(Array.from({ length: 2000 }, (_, n) => [`f${n}`, ""])),
    {},
    /over the limit of 2000 files/,
  ],
  [
    "too many bytes",
    {},
    editingEntries((entry) => entry.writeUInt32LE(2 ** 30, 24)),
    /over the limit of 100 MB/,
  ],
  [
    "more bytes than it lists",
    { big: "0".repeat(1e6) },
    editingEntries((entry) => entry.writeUInt32LE(Math.min(100, entry.readUInt32LE(24)), 24)),
    /too many bytes/,
  ],
  [
    "a password",
    {},
    editingEntries((entry) => entry.writeUInt16LE(entry.readUInt16LE(8) | 1, 8)),
    /is encrypted/,
  ],
  [
    "its end cut off",
    {},
    { edit: (bytes) => bytes.subarray(0, -30) },
    /not a folder or a readable zip/,
  ],
])("a zip with %s is refused", async (_, extras, options, message) => {
  await expect(readBundle(await zipOf({ ...FILES, ...extras }, options))).rejects.toMatchObject(
    refusal(message),
  );
});

test.each([
  [{ "lib/e\u0301.ts": "" }, /holds lib\/é\.ts twice/],
  [{ "lib\\é.ts": "" }, /holds lib\/é\.ts twice/],
  [{ "agent.ts\\a": "" }, /both a file and a folder/],
  [{ "a\\..\\..\\b": "" }, /\.\.\/b leaves the bundle/],
])(
  "a folder whose names would collide or stray when unpacked is refused: %j",
  async (extras, message) => {
    await expect(readBundle(folderWith({ ...FILES, ...extras }))).rejects.toMatchObject(
      refusal(message),
    );
  },
);

test("a folder with a link, or too large, is refused", async () => {
  const linked = folderWith(FILES);
  symlinkSync(join(linked, "agent.ts"), join(linked, "link"));
  await expect(readBundle(linked)).rejects.toMatchObject(refusal(/link is a link/));
  const large = folderWith(FILES);
  writeFileSync(join(large, "weights"), "");
  truncateSync(join(large, "weights"), 101 * 2 ** 20);
  await expect(readBundle(large)).rejects.toMatchObject(refusal(/over the limit of 100 MB/));
});

test.each([
  [{ entry: "agent.ts" }, /"name" is missing/],
  [{ name: "a" }, /exactly one of/],
  [{ name: "a", entry: "agent.ts", command: ["x"] }, /exactly one of/],
  [{ name: "a", entry: "../agent.ts" }, /entry: \.\.\/agent\.ts is not a file of the bundle/],
  [{ name: "a", entry: "agent.ts", wrapper: [] }, /unknown key "wrapper"/],
  [{ name: "a", command: "python3 agent.py" }, /command: must be a list/],
])("the manifest %j is refused", async (manifest, message) => {
  await expect(
    readBundle(folderWith({ ...FILES, "submission.json": manifest })),
  ).rejects.toMatchObject(refusal(message));
});
