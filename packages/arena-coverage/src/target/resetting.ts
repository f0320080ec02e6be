// What the pass adds so that a run can be undone without a new instance.

import binaryen from "binaryen";
import { RECORDER, RESTORE_GLOBALS, SAVE_GLOBALS } from "./contract.ts";

const { i32, i64, none } = binaryen;
const PAGE_BITS = 16n;

/** Memory cannot shrink, so the target is shown this global as its size, and that can be restored. */
export const MEMORY_END = `${RECORDER}.memoryEnd`;
/** Takes the place of `memory.grow`. */
export const GROW = `${RECORDER}.grow`;

export const pagesNow = (module: binaryen.Module) =>
  module.i32.wrap(
    module.i64.shr_u(module.global.get(MEMORY_END, i64), module.i64.const(PAGE_BITS)),
  );

export function addResettableMemory(module: binaryen.Module): void {
  module.addGlobal(
    MEMORY_END,
    i64,
    true,
    module.i64.const(BigInt(module.getMemoryInfo().initial) << PAGE_BITS),
  );
  const [more, before, wanted] = [0, 1, 2].map((local) => () => module.local.get(local, i32));
  const failure = () => module.i32.const(-1);
  const growForReal = module.memory.grow(module.i32.sub(wanted(), module.memory.size()));
  const body = [
    module.local.set(1, pagesNow(module)),
    module.local.set(2, module.i32.add(before(), more())),
    module.if(
      module.i32.gt_u(wanted(), module.memory.size()),
      module.if(module.i32.eq(growForReal, failure()), module.return(failure())),
    ),
    module.global.set(
      MEMORY_END,
      module.i64.shl(module.i64.extend_u(wanted()), module.i64.const(PAGE_BITS)),
    ),
    before(),
  ];
  module.addFunction(GROW, i32, i32, [i32, i32], module.block(null, body, i32));
}

export function exportGlobals(module: binaryen.Module): void {
  const globals = Array.from({ length: module.getNumGlobals() }, (_, index) =>
    binaryen.getGlobalInfo(module.getGlobalByIndex(index)),
  ).filter(({ mutable }) => mutable);
  const saved = (name: string) => `${RECORDER}.saved.${name}`;
  for (const { name, type, init } of globals)
    module.addGlobal(saved(name), type, true, module.copyExpression(init));
  const copies = {
    [SAVE_GLOBALS]: globals.map(({ name, type }) =>
      module.global.set(saved(name), module.global.get(name, type)),
    ),
    [RESTORE_GLOBALS]: globals.map(({ name, type }) =>
      module.global.set(name, module.global.get(saved(name), type)),
    ),
  };
  for (const [name, body] of Object.entries(copies)) {
    module.addFunction(name, none, none, [], module.block(null, body, none));
    module.addFunctionExport(name, name);
  }
}
