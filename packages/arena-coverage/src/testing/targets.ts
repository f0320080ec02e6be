import { join } from "node:path";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import binaryen from "binaryen";
import { createGym } from "redoubt";

/** The action that gives these bytes. */
export function actionOf({ inputSize, eof }, bytes) {
  return Array.from({ length: inputSize }, (_, place) =>
    place < bytes.length ? eof - 256 + bytes[place] : eof,
  );
}

export const stepBytes = (gym, bytes) => gym.step(actionOf(gym, bytes));

export function assemble(text) {
  return binaryen
    .parseText(`(module ${text})`, binaryen.Features.All & ~binaryen.Features.CompactImports)
    .emitBinary();
}

/** A target whose input lies at address 0. In `body`, `(call $byte)` is its first byte. */
export const targetOf = (body, { top = "", pages = "1" } = {}) =>
  assemble(`${top}
    (memory (export "memory") ${pages})
    (func (export "input_ptr") (result i32) (i32.const 0))
    (func $byte (result i32) (i32.load8_u (i32.const 0)))
    (func $run (export "run") (param i32) (local $count i32) ${body})`);

export function gymOf(bytes, more = {}) {
  const $file = join(folderWith({ "target.wasm": bytes }), "target.wasm");
  return createGym({ arena: "coverage", target: { $file }, inputSize: 4, ...more });
}
