// Builds a libFuzzer harness into a module that meets the contract of a target.

import { execFile } from "node:child_process";
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { InputError, installedPath } from "@redoubt/sim-core";
import { MAX_INPUT_BYTES } from "../target/contract.ts";
import { MAX_MEMORY_BYTES } from "../target/recorder-memory.ts";

export interface Compiler {
  /** The program's name or path. */
  clang: string;
  /** For the user's own sources. */
  flags: readonly string[];
  /** Hears clang's warnings and errors. */
  onOutput(text: string): void;
}

/** The stack grows down from here to the shadow, which leaves it the 8 MiB that Linux gives. */
const STACK_START = MAX_MEMORY_BYTES / 8 + 8 * 2 ** 20;
const EMULATED = ["signal", "process-clocks", "getpid", "mman"];

const each = (flag: string, values: string[]) => values.flatMap((value) => [flag, value]);

const SOURCE_FLAGS = [
  // So that every function has coverage of its own, and every case of a switch a comparison.
  ...["-O1", "-fno-inline", "-fno-jump-tables", "-fsanitize-coverage=edge,trace-pc"],
  ...EMULATED.map((name) => `-D_WASI_EMULATED_${name.replace("-", "_").toUpperCase()}`),
  // Left as calls, their literals can be found, and all their bytes are checked.
  ...["memcmp", "bcmp", "strcmp", "strncmp"].map((name) => `-fno-builtin-${name}`),
  // The driver offers no sanitizer for WASI, but the compiler behind it has them.
  ...each("-Xclang", [
    "-fsanitize=address,fuzzer-no-link",
    "-fsanitize-address-use-after-return=never",
  ]),
  // Only the red zones are wanted. Our own pass checks accesses, and so reaches the C library's too.
  ...each("-mllvm", [
    "-asan-mapping-offset=0",
    "-asan-instrument-reads=0",
    "-asan-instrument-writes=0",
    "-asan-instrument-byval=0",
    "-asan-instrument-atomics=0",
  ]),
];

const RUNTIME_FLAGS = [
  ...["-std=c2x", "-O2", "-mbulk-memory", "-fno-builtin", "-fno-delete-null-pointer-checks"],
  ...Object.entries({ MAX_INPUT_BYTES, MAX_MEMORY_BYTES, STACK_START }).map(
    ([name, value]) => `-D${name}=${value}`,
  ),
];

// With no -O, or clang would run any wasm-opt that it finds, which drops the functions' names.
const LINK_FLAGS = [
  "-mexec-model=reactor",
  `-Wl,--stack-first,-z,stack-size=${STACK_START}`,
  "-lc-printscan-long-double",
  ...EMULATED.map((name) => `-lwasi-emulated-${name}`),
];

export async function compileHarness(
  sources: readonly string[],
  { clang, flags, onOutput }: Compiler,
): Promise<Uint8Array> {
  using scratch = mkdtempDisposableSync(join(tmpdir(), "redoubt-target-"));
  const pathOf = (name: string) => join(scratch.path, name);
  const platform = [
    "--target=wasm32-wasi",
    // Newer releases call it wasm32-wasip1, which Debian 12 has no library for.
    "-Wno-deprecated",
    ...flags.filter((flag) => /^--(sysroot|target)=/.test(flag)),
  ];
  const run = (...args: string[]) =>
    promisify(execFile)(clang, [...platform, ...args], { maxBuffer: Infinity }).then(
      ({ stderr }) => ({ isDone: true, stderr }),
      ({ stderr = "" }) => ({ isDone: false, stderr: stderr as string }),
    );

  const empty = pathOf("empty.c");
  writeFileSync(empty, "#include <stdio.h>\n");
  if (!(await run(empty, ...LINK_FLAGS, "-o", pathOf("empty.wasm"))).isDone) {
    const suffix = clang.match(/-\d+$/)?.[0] ?? "";
    throw new InputError(
      `${clang} is missing, or cannot build for WASI; on Debian or Ubuntu, run: apt-get install clang${suffix} lld${suffix} wasi-libc libclang-rt${suffix}-dev-wasm32`,
    );
  }

  const units = [
    ...sources.map((source) => ({ source, flags: [...SOURCE_FLAGS, ...flags] })),
    { source: installedPath("dist/targets/sanitizer.c"), flags: RUNTIME_FLAGS },
  ].map((unit, index) => ({ ...unit, object: pathOf(`${index}.o`) }));
  const failed: string[] = [];
  const waiting = units.values();
  const compile = async () => {
    for (const { source, flags, object } of waiting) {
      const { isDone, stderr } = await run(...flags, "-c", source, "-o", object);
      onOutput(stderr);
      if (!isDone) failed.push(source);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, compile));
  if (failed.length > 0) throw new InputError(`${failed.join(", ")}: cannot be compiled`);

  const objects = units.map(({ object }) => object);
  const { isDone, stderr } = await run(...objects, ...LINK_FLAGS, "-o", pathOf("target.wasm"));
  onOutput(units.reduce((text, { object, source }) => text.replaceAll(object, source), stderr));
  if (isDone) return readFileSync(pathOf("target.wasm"));
  throw new InputError(
    "cannot be linked; give every C file that the harness needs, with one LLVMFuzzerTestOneInput among them",
  );
}
