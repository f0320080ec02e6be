import { InputError, messageOf } from "@redoubt/sim-core";
import { WASI } from "./wasi.ts";

/** The module from which our pass imports the recorder's functions. */
export const RECORDER = "redoubt:recorder";
/** What our pass exports, to save and restore the mutable globals. */
export const SAVE_GLOBALS = "redoubt:save";
export const RESTORE_GLOBALS = "redoubt:restore";

/** What it exports to check an access that is made for the target: an address, a size, and 1 for a write. */
export const TOUCH = "redoubt:touch";
/** The custom section in which our pass leaves its `Notes`, as JSON. */
export const NOTES = "redoubt:notes";

export interface Notes {
  functions: ProbedFunction[];
  constants: Constant[];
}

/** Its bytes, or their place in memory. With no size, they end at a zero. */
export type Constant = { bytes: number[] } | { address: number; size?: number };

/** Its blocks have the numbers from `first` on. */
export interface ProbedFunction {
  name: string;
  first: number;
  blocks: number;
}

export const MAX_INPUT_BYTES = 16_384;

const EXPORTS = { memory: "memory", input_ptr: "function", run: "function" };
const IMPORTS = ["probe", "reject", "fault"];

/** Refuses a module that could reach anything but its own memory, or that we could not run. */
export function checkContract(bytes: Uint8Array): { hasOwnProbes: boolean; isC: boolean } {
  let module: WebAssembly.Module;
  try {
    module = new WebAssembly.Module(bytes);
  } catch (error) {
    throw new InputError(`is not a WebAssembly module: ${messageOf(error)}`);
  }
  const imports = WebAssembly.Module.imports(module);
  const stray = imports.find(
    ({ module, name, kind }) => kind !== "function" || !(module === WASI || IMPORTS.includes(name)),
  );
  if (stray) {
    throw new InputError(
      `imports ${stray.module}.${stray.name}; a target may import only WASI and the functions ${IMPORTS.join(", ")}`,
    );
  }
  const exports = WebAssembly.Module.exports(module);
  for (const [name, kind] of Object.entries(EXPORTS)) {
    if (!exports.some((each) => each.name === name && each.kind === kind))
      throw new InputError(`does not export the ${kind} "${name}"`);
  }
  return { hasOwnProbes: imports.some(({ name }) => name === "probe"), isC: isC(module) };
}

/** What `runtime/sanitizer.c` exports for our pass. */
export const CHECK = "redoubt:check";
export const EDGE = "redoubt:edge";

/** Whether `redoubt target` built it. */
export const isC = (module: WebAssembly.Module) =>
  WebAssembly.Module.exports(module).some(({ name }) => name === CHECK);
