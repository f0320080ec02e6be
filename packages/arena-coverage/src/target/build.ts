// Part of the build: compiles the recorder and the toys, and instruments the shipped targets.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import binaryen from "binaryen";
import { MAX_INPUT_BYTES } from "./contract.ts";
import { instrument, readModule } from "./instrument.ts";

type Compiler = (entry: string, ...flags: string[]) => Promise<Uint8Array>;

const SOURCES = "packages/arena-coverage/assembly";

/** The package's own module, with the two functions that the contract asks for. */
function lodePng(): Uint8Array {
  const module = readModule(readFileSync("node_modules/@cwasm/lodepng/lodepng.wasm"));
  const { i32, none } = binaryen;
  const number = (value: number) => module.i32.const(value);
  const call = (name: string, type: binaryen.Type, ...operands: binaryen.ExpressionRef[]) =>
    module.call(binaryen.getExportInfo(module.getExport(name)).value, operands, type);
  const input = (offset = 0) => module.i32.add(module.global.get("input", i32), number(offset));
  // The image's address, width and height are written after the input.
  const results = [0, 4, 8].map((offset) => input(MAX_INPUT_BYTES + offset));

  module.addGlobal("input", i32, true, number(0));
  const allocate = [
    module.global.set("input", call("malloc", i32, number(MAX_INPUT_BYTES + 12))),
    input(),
  ];
  module.addFunction("input_ptr", none, i32, [], module.block(null, allocate, i32));
  const decode = call("lodepng_decode32", i32, ...results, input(), module.local.get(0, i32));
  module.addFunction("run", i32, none, [], module.drop(decode));
  for (const name of ["input_ptr", "run"]) module.addFunctionExport(name, name);
  module.removeExport("lodepng_encode32");
  module.runPasses(["remove-unused-module-elements"]);
  return module.emitBinary() as Uint8Array;
}

export async function buildTargets(folder: string, compiler: Compiler): Promise<void> {
  const compile: Compiler = (name, ...flags) => compiler(join(SOURCES, `${name}.ts`), ...flags);
  // Unoptimised, so that no branch is turned into a `select`.
  const compileToy: Compiler = (name, ...flags) => compile(name, "--optimizeLevel", "0", ...flags);
  mkdirSync(join(folder, "instrumented"), { recursive: true });
  const write = (name: string, bytes: Uint8Array) =>
    writeFileSync(join(folder, "instrumented", `${name}.wasm`), instrument(bytes));

  writeFileSync(
    join(folder, "recorder.wasm"),
    await compile("recorder", "-O3", "--importMemory", "--noExportMemory"),
  );
  for (const name of ["simple-bits", "simple-loop"]) write(name, await compileToy(name));
  for (const records of [2, 4, 8]) {
    for (const bytes of [2, 4, 8]) {
      const constants = ["--use", `RECORDS=${records}`, "--use", `RECORD_BYTES=${bytes}`];
      write(`checksum-${records}-${bytes}`, await compileToy("checksum", ...constants));
    }
  }
  write("lodepng", lodePng());
}
