import { execFileSync, spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { workspace } from "@redoubt/cli/testing/redoubt";
import { describeWith } from "@redoubt/runner/testing/bundles";
import { installedPath } from "@redoubt/sim-core";
import * as fc from "fast-check";
import { createEnvironment, createGym } from "redoubt";
import { actionOf, stepBytes } from "../testing/targets.ts";

const sourceOf = (name) => installedPath(`packages/arena-coverage/src/testing/${name}.c`);
const HARNESS = "LLVMFuzzerTestOneInput";

/** By the input's first byte: the kind, and the function if that is not the harness. */
const FAULTS = {
  a: "null-read",
  b: "null-write",
  c: "heap-buffer-overflow-write",
  d: "heap-buffer-overflow-read",
  e: "heap-buffer-underflow-write",
  f: "use-after-free-read",
  g: "double-free",
  h: "bad-free",
  i: "stack-buffer-overflow-write past_the_stack",
  j: "stack-buffer-overflow-read before_the_stack",
  k: "stack-buffer-overflow-write past_an_array",
  l: "global-buffer-overflow-read",
  m: "heap-buffer-overflow-read",
  n: "heap-buffer-overflow-write",
  o: "memcpy-overlap",
  p: "heap-buffer-overflow-read",
  q: "abort",
  r: "divide-by-zero",
  s: "stack-overflow undefined",
  t: "use-after-free-write",
  u: "heap-buffer-overflow-write",
};

describeWith("clang")("a harness with faults", () => {
  const { folder, redoubt, json } = workspace({
    "faults.dict": '# Both spell the same.\r\nbang="!"\r\n"\\x21"\r\nzeros@1="\\x00\\x00"\r\n',
    "seeds/one": "z!",
    "seeds/deeper/two": "a!, with more than the input size",
    "seeds/.state/hidden": "b!",
  });
  const read = (path) => readFileSync(join(folder, path));
  const evaluate = async (flags) =>
    (await json(`evaluate --scenario built/scenario.json ${flags}`)).results[0];

  beforeAll(async () => {
    const flags = "--dict faults.dict --input-size 4 --out built";
    expect(await json(`target ${flags}`, sourceOf("faults"))).toMatchObject({ tokens: 2 });
  });

  test("each has its kind and its place, and no other input crashes", async () => {
    const gym = await createGym(join(folder, "built/scenario.json"));
    const found = {};
    for (let byte = 0; byte < 256; byte++) {
      const { status, fault } = gym.stepRaw(actionOf(gym, [byte, 33]));
      if (status !== "ok")
        found[String.fromCharCode(byte)] = `${fault.kind} ${fault.function}`.replace(
          ` ${HARNESS}`,
          "",
        );
      for (const other of [[byte], [byte, 32]])
        expect(gym.stepRaw(actionOf(gym, other))).toMatchObject({ status: "ok", fault: null });
    }
    expect(found).toEqual(FAULTS);
  });

  test("agents are told what it compares with", async () => {
    const environment = await createEnvironment({ scenario: join(folder, "built/scenario.json") });
    const texts = environment.layout("fuzzer").constants.map((bytes) => `${Buffer.from(bytes)}`);
    expect(texts).toEqual(expect.arrayContaining(["!", "a", "u", "longer than it"]));
  });

  test("the mutator finds them all, and their files crash a native build", async () => {
    const { finds } = await evaluate(
      "mutator --corpus seeds --episodes 25 --max-steps 1000 --out finds",
    );
    const firstBytes = finds.crashes.map(({ file }) => read(`finds/${file}`).toString()[0]);
    expect(firstBytes.sort()).toEqual(Object.keys(FAULTS));
    expect(finds.functions.filter(({ reached }) => reached === 0)).toEqual([
      { name: "never_called", blocks: 1, reached: 0 },
    ]);
    expect(`${read("finds/functions.txt")}`).toMatch(/^not reached\t0\/1\tnever_called\nreached\t/);
    const corpus = readdirSync(join(folder, "finds/corpus"));
    expect(corpus).toHaveLength(finds.corpus);
    expect(corpus.map((name) => hash("sha1", read(`finds/corpus/${name}`)))).toEqual(corpus);

    const native = join(folder, "native");
    execFileSync("clang", ["-w", "-fsanitize=fuzzer,address", sourceOf("faults"), "-o", native]);
    const env = { ASAN_OPTIONS: "symbolize=0:detect_leaks=0" };
    const run = (...args) => spawnSync(native, args, { cwd: folder, env, encoding: "utf8" });
    expect(run("-runs=0", "finds/corpus").status).toBe(0);
    for (const { file } of finds.crashes)
      expect(`${file} ${run(`finds/${file}`).stderr}`).toMatch(
        /ERROR: (AddressSanitizer|libFuzzer)/,
      );
  });

  test("what is found depends on no number of workers, and is only added to", async () => {
    const flags = "mutator --episodes 26 --max-steps 100 --corpus seeds --out again";
    const { finds } = await evaluate(`${flags} --workers 1`);
    const refused = await redoubt(`evaluate --scenario built/scenario.json ${flags}`);
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/--force/) });
    writeFileSync(join(folder, "again/corpus/mine"), "mine");
    expect((await evaluate(`${flags} --workers 2 --force`)).finds).toEqual(finds);
    expect(readdirSync(join(folder, "again/corpus"))).toHaveLength(finds.corpus + 1);
  });

  test("seeds are tried whole and first, and a replay names their crashes", async () => {
    const flags = "--scenario built/scenario.json --corpus seeds --episodes 1 --max-steps 2";
    const { stdout } = await redoubt(`replay mutator ${flags}`);
    expect(stdout).toMatch(
      /Run 1: .*: 7a 21 {2}"z!"\nRun 2: a new crash, null-read in LLVM\w+: 61 21 .*33 bytes/,
    );
    expect(stdout).toMatch(/1 of 6 functions .*\nNot reached: .*never_called/);
  });
});

describeWith("clang")("a correct harness", () => {
  let gym;
  beforeAll(async () => {
    const { folder, json } = workspace();
    await json("target --input-size 70 --out built", sourceOf("correct"));
    gym = await createGym(join(folder, "built/scenario.json"));
  });

  test("never crashes, and every run has the same files, clock and random bytes", async () => {
    const first = Buffer.from(stepBytes(gym, []).observation);
    const inputs = fc.oneof(
      fc.uint8Array({ minLength: 3, maxLength: 70, size: "max" }),
      fc.string({ minLength: 3, maxLength: 70, size: "max" }).map((text) => Buffer.from(text)),
    );
    await fc.assert(
      fc.property(inputs, (bytes) => {
        expect(stepBytes(gym, bytes).info.fault).toBe(null);
        expect(first.equals(stepBytes(gym, []).observation)).toBe(true);
      }),
    );
  });

  test.each([
    ["exits", "e", "ok"],
    ["frees all that it takes", "c", "ok"],
    ["loops", "l", "limit", "timeout"],
    ["takes a gigabyte", "m", "limit", "out-of-memory"],
    ["writes without end", "f", "limit", "out-of-memory"],
    ["recurses deeply", "d", "limit", "deep-recursion"],
  ])("a run that %s is no crash", (...[, letter, status, kind]) => {
    const { info } = stepBytes(gym, Buffer.from(`${letter}!`));
    expect([info.status, info.fault?.kind]).toEqual([status, kind]);
    expect(stepBytes(gym, []).info.status).toBe("ok");
  });
});

describeWith("clang")("building", () => {
  const { redoubt } = workspace({
    "harness.c": `#include "parser.h"\nint ${HARNESS}(const char *data, unsigned long size) { return parse(data); }`,
    "include/parser.h": "int parse(const char *);",
    "lib/harness.c": "int parse(const char *text) { return *text == LETTER; }",
    "bad.dict": '"good"\nbad="\\n"',
  });

  test("takes several files, and flags for clang", async () => {
    expect(
      await redoubt("target harness.c lib/harness.c --out two -- -I include -D LETTER=010"),
    ).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Wrote two.scenario.json, with 2 functions and 0 tokens/),
      stderr: "",
    });
  });

  test.each([
    [
      "harness.c --clang clang-1",
      /^redoubt: clang-1 is missing.* install clang-1 lld-1 wasi-libc .*\n$/,
    ],
    [
      "harness.c -- --sysroot=include",
      /^redoubt: clang .* cannot build for WASI.* wasi-libc .*\n$/,
    ],
    ["harness.c", /'parser.h' file not found.*redoubt: harness.c: cannot be compiled\n$/s],
    ["harness.c -- -Iinclude", /harness.c: undefined symbol: parse.*give every C file/s],
    ["harness.c --dict bad.dict", /^redoubt: bad.dict: line 2: is not a token/],
    ["missing.c", /^redoubt: missing.c: is not a C file/],
  ])("%s is refused with its cause", async (line, message) => {
    expect(await redoubt(`target --out refused ${line}`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});
