import { join } from "node:path";
import { readScenario } from "@redoubt/sim-core";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import * as fc from "fast-check";
import { createEnvironment } from "redoubt";
import { parseDictionary } from "./c/afl-dictionary.ts";
import { createSpeller, Dictionary } from "./dictionary.ts";
import { loadScenario } from "./scenario.ts";

const seeded = (files) => ({ extends: "FuzzLodePNG-v0", corpus: { $folder: folderWith(files) } });

test("a corpus is part of the scenario's hash, by its contents alone", () => {
  const hashOf = (files) => readScenario(seeded(files)).hash;
  const plain = hashOf({ a: "one", b: "two" });
  expect(hashOf({ z: "one", "in/y": "two", copy: "one", ".hidden/x": "three" })).toBe(plain);
  expect(hashOf({ a: "one", b: "too" })).not.toBe(plain);
});

test("a corpus that is missing or too large is refused", () => {
  const missing = { corpus: { $folder: join(folderWith(), "missing") } };
  expect(() => readScenario(missing)).toThrow(/corpus: .*missing is not a folder/);
  const large = seeded({ large: Buffer.alloc(4 * 2 ** 20 + 1) });
  expect(() => readScenario(large)).toThrow(/over the limit of 4 MB/);
});

test("agents get the seeds as entries, with room for the longest, up to the limit", async () => {
  const scenario = seeded({ a: "IHDR!", b: "x".repeat(2000) });
  const { inputSize, corpus } = (await createEnvironment({ scenario })).layout("fuzzer");
  expect([inputSize, corpus[0], corpus[1].length]).toEqual([2000, [3, 27 + 33], 2000]);

  const long = await loadScenario(readScenario(seeded({ a: "x".repeat(20_000) })));
  expect(long.warnings).toEqual([expect.stringMatching(/first 16384 bytes of 1 longer file/)]);
  const harness = long.openHarness();
  harness.run(new Int32Array(16_384), 0);
  expect(harness.dictionary.length).toBe(16_384);
});

test("any input is spelt in entries that give it back", async () => {
  const bytes = (minLength) => fc.uint8Array({ max: 2, minLength });
  await fc.assert(
    fc.property(fc.array(bytes(1)), bytes(0), (tokens, input) => {
      const entries = createSpeller(tokens)(input);
      const dictionary = new Dictionary(tokens, entries.length);
      dictionary.decode(Int32Array.from(entries), 0);
      expect([...dictionary.lastInput()]).toEqual([...input]);
    }),
  );
});

test("any token can be written in a dictionary", async () => {
  const spell = (byte) => {
    const character = String.fromCharCode(byte);
    if (/["\\]/.test(character)) return `\\${character}`;
    return /[ -~]/.test(character) ? character : `\\x${byte.toString(16).padStart(2, "0")}`;
  };
  const names = fc.constantFrom("", "name=", " name_1@2 = ");
  await fc.assert(
    fc.property(names, fc.uint8Array({ minLength: 1 }), (name, token) => {
      const text = `# A comment\r\n\r\n${name}"${[...token].map(spell).join("")}" \r\n`;
      expect(parseDictionary(text, "a.dict").map((each) => [...each])).toEqual([[...token]]);
    }),
  );
});

test.each(["word", '"open', '""', '"\\x1"', '"a" b'])("%s is no line of a dictionary", (line) => {
  expect(() => parseDictionary(`"é"\n${line}`, "a.dict")).toThrow(/^a.dict: line 2: /);
});
