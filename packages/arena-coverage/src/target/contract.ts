import { InputError, messageOf } from "@redoubt/sim-core";

/** The module from which our pass imports the recorder's functions. */
export const RECORDER = "redoubt:recorder";
/** What our pass exports, to save and restore the mutable globals. */
export const SAVE_GLOBALS = "redoubt:save";
export const RESTORE_GLOBALS = "redoubt:restore";

export const MAX_INPUT_BYTES = 16_384;

const EXPORTS = { memory: "memory", input_ptr: "function", run: "function" };
const IMPORTS = ["probe", "reject"];

/** Refuses a module that could reach anything but its own memory, or that we could not run. */
export function checkContract(bytes: Uint8Array): { hasOwnProbes: boolean } {
  let module: WebAssembly.Module;
  try {
    module = new WebAssembly.Module(bytes);
  } catch (error) {
    throw new InputError(`is not a WebAssembly module: ${messageOf(error)}`);
  }
  const imports = WebAssembly.Module.imports(module);
  const stray = imports.find(({ name, kind }) => kind !== "function" || !IMPORTS.includes(name));
  if (stray) {
    throw new InputError(
      `imports ${stray.module}.${stray.name}; a target may import only the functions probe and reject`,
    );
  }
  const exports = WebAssembly.Module.exports(module);
  for (const [name, kind] of Object.entries(EXPORTS)) {
    if (!exports.some((each) => each.name === name && each.kind === kind))
      throw new InputError(`does not export the ${kind} "${name}"`);
  }
  return { hasOwnProbes: imports.some(({ name }) => name === "probe") };
}
