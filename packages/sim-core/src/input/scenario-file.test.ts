import { join } from "node:path";
import { readScenario } from "../index.ts";
import { folderWith } from "../testing/folders.ts";

test("a scenario states only what differs: objects merge, lists are replaced and null removes", () => {
  const folder = folderWith({
    "base/a.json": { x: { keep: 1, change: 2, drop: 3 }, list: [1, 2] },
    "base/b.json": { extends: "a.json", x: { change: 20, drop: null } },
    "c.json": { extends: "./base/b.json", list: [3] },
  });
  const { name, data } = readScenario(join(folder, "c.json"));
  expect({ name, data }).toEqual({ name: "c", data: { x: { keep: 1, change: 20 }, list: [3] } });
});

test("the hash follows the numbers, and not the name, the description or the order of keys", () => {
  const { hash, data } = readScenario("cage4");
  const reversed = Object.fromEntries(Object.entries(data).reverse());
  expect(readScenario({ ...reversed, description: "Mine" }).hash).toBe(hash);
  expect(readScenario({ extends: "cage4", green: { phishingOdds: 0.01 } }).hash).toBe(hash);
  expect(readScenario({ extends: "cage4", green: { phishingOdds: 0.02 } }).hash).not.toBe(hash);
});

test.each([
  [{ extends: "a.json" }, /a\.json: extends: .* leads back/],
  [{ extends: "cage5" }, /a\.json: extends: unknown scenario "cage5"; use one of: .*cage4/],
  [{ extends: 4 }, /extends: must be a scenario's name or path/],
  [{ extends: "cage4", zones: { misspelt: null } }, /zones\.misspelt: null removes/],
  [[], /must hold an object/],
])("%j is refused", (contents, message) => {
  expect(() => readScenario(join(folderWith({ "a.json": contents }), "a.json"))).toThrow(message);
});

test("a key called __proto__ is only a key", () => {
  const folder = folderWith({ "a.json": '{"__proto__": {"polluted": 1}}' });
  const { data } = readScenario(join(folder, "a.json"));
  expect([Object.keys(data), data.polluted]).toEqual([["__proto__"], undefined]);
});

test("a name can carry switches and a number, which are the same as the keys that they stand for", () => {
  expect(readScenario("web+HT3+HT1+HT3")).toMatchObject({
    name: "web+HT1+HT3",
    hash: readScenario({ extends: "web", switches: ["HT1", "HT3"] }).hash,
  });
  expect(readScenario("chain-200")).toMatchObject({
    name: "chain-200",
    data: { generator: { chain: { size: 200 } } },
  });
  expect(() => readScenario("chains-200")).toThrow(/unknown scenario "chains-200"/);
  const folder = folderWith({ "c+d": { arena: "plus" }, c: { arena: "plain" } });
  expect(readScenario("c+d", folder).arena).toBe("plus");
});

test("an attached file counts by its contents", () => {
  const hashOf = (bytes) =>
    readScenario("a.json", folderWith({ "a.json": { target: { $file: "t" } }, t: bytes })).hash;
  expect(new Set(["one", "one", "two"].map(hashOf)).size).toBe(2);
  expect(() => readScenario({ target: { $file: "gone.wasm" } })).toThrow(
    /target: gone\.wasm is not a file/,
  );
});
