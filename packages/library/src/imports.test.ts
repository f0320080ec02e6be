import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { installedPath } from "@redoubt/sim-core";

const read = (path) => readFileSync(installedPath(path), "utf8");
const ORDER = read("docs/architecture.md").match(/(?<=^\| `)[a-z-]+(?=` \|)/gm);

/** Tests may reach anywhere, to set their scene. */
const imports = readdirSync(installedPath("packages"), { recursive: true })
  .filter((file) => /^[^/]+\/src\/.*\.tsx?$/.test(file) && !/\.test\.|\/testing\//.test(file))
  .flatMap((file) =>
    (read(`packages/${file}`).match(/(?<=(from |import\(|import )")[^"]+(?=")/g) ?? []).map(
      (name) => ({ file, from: file.split(sep)[0], name }),
    ),
  );

test("the architecture's table lists every package", () => {
  expect(ORDER.toSorted()).toEqual(readdirSync(installedPath("packages")).sort());
});

test("a package imports only from those above it, and by name", () => {
  const wrong = imports.filter(({ file, from, name }) => {
    if (name.startsWith(".")) return !join(dirname(file), name).startsWith(from + sep);
    const [, to] = name.match(/^@redoubt\/([\w-]+)/) ?? [];
    return to !== undefined && ORDER.indexOf(to) >= ORDER.indexOf(from);
  });
  expect(imports.length).toBeGreaterThan(1000);
  expect(wrong).toEqual([]);
});

test.each(ORDER.filter((name) => name !== "python-client"))(
  "%s declares the packages that it imports, and exports only its index",
  (from) => {
    const { dependencies, exports } = JSON.parse(read(`packages/${from}/package.json`));
    const used = imports
      .filter((each) => each.from === from && each.name.startsWith("@redoubt/"))
      .map(({ name }) => name);
    expect(Object.keys(dependencies)).toEqual([...new Set(used)].sort());
    expect(Object.keys(exports).filter((path) => ![".", "./testing/*"].includes(path))).toEqual([]);
  },
);

test.each([
  ["better-sqlite3", ["store"]],
  ["yargs", ["cli"]],
  ["ioredis", ["runner"]],
  ["ajv", ["sim-core"]],
])("%s is imported only by %s", (library, owners) => {
  const importers = imports.filter(({ name }) => name === library).map(({ from }) => from);
  expect([...new Set(importers)]).toEqual(owners);
});
