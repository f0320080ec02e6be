import { InputError, messageOf } from "@redoubt/sim-core";
import binaryen from "binaryen";
import { constantsOfBinary, constantsOfCall } from "./constants.ts";
import {
  CHECK,
  type Constant,
  checkContract,
  EDGE,
  NOTES,
  type Notes,
  RECORDER,
  TOUCH,
} from "./contract.ts";
import { MAX_MEMORY_BYTES } from "./recorder-memory.ts";
import { addResettableMemory, exportGlobals, GROW, MEMORY_END, pagesNow } from "./resetting.ts";
import { type Node, type Rewrites, walk } from "./walk.ts";

type Ref = binaryen.ExpressionRef;

const { i32, i64, none, unreachable } = binaryen;
const FEATURES = (
  [
    ...[
      "MutableGlobals",
      "NontrappingFPToInt",
      "SignExt",
      "BulkMemory",
      "BulkMemoryOpt",
      "SIMD128",
    ],
    ...["Multivalue", "TailCall", "ExtendedConst", "ReferenceTypes", "CallIndirectOverlong"],
  ] as (keyof typeof binaryen.Features)[]
).reduce((bits, name) => bits | binaryen.Features[name], 0);

/** The recorder's functions: how many numbers each takes, and what it returns. */
const HOOKS = {
  probe: [1, none],
  tick: [0, none],
  beforeStore: [3, i32],
  beforeBulk: [2, i32],
  beforeGrow: [2, i32],
};
/** The operations on a lane come in two groups of four, from 8 bits to 64. */
const laneBytes = (op: number) => 1 << (op % 4);

/** The functions of `runtime/sanitizer.c` that may touch poisoned memory. */
const UNCHECKED = /^__(redoubt|asan)_/;
/** Its `enum access`. */
const ACCESS = { read: 0, write: 1, libraryRead: 2 };

/** The names of its two functions that are meant for this pass. */
interface Sanitizer {
  check: string;
  edge: string;
}

/** What Binaryen's typings leave out. */
const untyped = binaryen as unknown as {
  readBinary(bytes: Uint8Array, features: number): binaryen.Module;
  Function(ref: binaryen.FunctionRef): { body: Ref };
  _BinaryenFunctionAddVar(ref: binaryen.FunctionRef, type: binaryen.Type): number;
};

/**
 * Adds a probe to every block, and reports every write to memory. With `prefixes`, only the
 * functions whose names start with one are probed; the loops of the others still use up the budget.
 * In a C target, clang has marked the blocks of the user's own code, and the sanitizer checks accesses.
 */
export function instrument(bytes: Uint8Array, prefixes?: readonly string[]): Uint8Array {
  const { hasOwnProbes, isC } = checkContract(bytes);
  const module = readModule(bytes);
  try {
    const functions = Array.from({ length: module.getNumFunctions() }, (_, index) =>
      module.getFunctionByIndex(index),
    )
      .map((ref) => ({ ref, ...binaryen.getFunctionInfo(ref) }))
      .filter(({ body }) => body !== 0);
    const unmatched = prefixes?.find(
      (prefix) => !functions.some(({ name }) => name.startsWith(prefix)),
    );
    if (unmatched !== undefined)
      throw new InputError(
        `has no function whose name starts with "${unmatched}"; keep the names when you link it`,
      );

    for (const [name, [count, result]] of Object.entries(HOOKS))
      module.addFunctionImport(
        `${RECORDER}.${name}`,
        RECORDER,
        name,
        binaryen.createType(Array(count).fill(i32)),
        result,
      );
    const exported = (name: string) => binaryen.getExportInfo(module.getExport(name)).value;
    const sanitizer = isC ? { check: exported(CHECK), edge: exported(EDGE) } : null;
    const notes: Notes = { functions: [], constants: [] };
    let blocks = 0;
    for (const { ref, name } of functions) {
      const isProbed =
        !hasOwnProbes && (prefixes?.some((prefix) => name.startsWith(prefix)) ?? true);
      const first = blocks;
      const constants = instrumentFunction(
        module,
        { ref, name },
        isProbed ? () => blocks++ : null,
        sanitizer,
      );
      if (blocks === first) continue;
      notes.functions.push({ name, first, blocks: blocks - first });
      notes.constants.push(...constants);
    }
    module.addCustomSection(NOTES, Buffer.from(JSON.stringify(notes)));
    addResettableMemory(module);
    exportTouch(module, sanitizer);
    exportGlobals(module);
    // A trap's stack needs the names. Binaryen would also bring any DWARF up to date, slowly.
    module.runPasses(["strip-dwarf"]);
    binaryen.setDebugInfo(true);
    return module.emitBinary() as Uint8Array;
  } finally {
    binaryen.setDebugInfo(false);
    module.dispose();
  }
}

export function readModule(bytes: Uint8Array): binaryen.Module {
  let module: binaryen.Module;
  try {
    module = untyped.readBinary(bytes, FEATURES);
  } catch (error) {
    throw new InputError(`cannot be instrumented: ${messageOf(error)}`);
  }
  const { initial, shared, is64 } = module.getMemoryInfo();
  if (shared || is64)
    throw new InputError("has a shared or 64-bit memory; build it without threads, for wasm32");
  if (initial * 2 ** 16 > MAX_MEMORY_BYTES)
    throw new InputError(
      `starts with more memory than the limit of ${MAX_MEMORY_BYTES / 2 ** 20} MiB`,
    );
  return module;
}

/** Traps as an access would have, had the memory never been larger than it is in this run. */
const trapPast = (module: binaryen.Module, address: Ref, reach: Ref) =>
  module.if(
    module.i64.gt_u(
      module.i64.add(module.i64.extend_u(address), reach),
      module.global.get(MEMORY_END, i64),
    ),
    module.unreachable(),
  );

function exportTouch(module: binaryen.Module, sanitizer: Sanitizer | null): void {
  const [address, size, access] = [0, 1, 2].map((local) => module.local.get(local, i32));
  const body = sanitizer
    ? module.drop(module.call(sanitizer.check, [address, module.i32.const(0), size, access], i32))
    : trapPast(module, address, module.i64.extend_u(size));
  module.addFunction(TOUCH, binaryen.createType([i32, i32, i32]), none, [], body);
  module.addFunctionExport(TOUCH, TOUCH);
}

/** Returns the constants that it compares with, if it is C. */
function instrumentFunction(
  module: binaryen.Module,
  { ref, name }: { ref: binaryen.FunctionRef; name: string },
  nextBlock: (() => number) | null,
  sanitizer: Sanitizer | null,
): Constant[] {
  const call = (hook: keyof typeof HOOKS, ...operands: Ref[]) =>
    module.call(`${RECORDER}.${hook}`, operands, HOOKS[hook][1]);
  const number = (value: number) => module.i32.const(value);
  const probe = () => (nextBlock ? call("probe", number(nextBlock())) : call("tick"));
  const before = (expression: Ref) =>
    module.block(
      null,
      [sanitizer ? call("tick") : probe(), expression],
      binaryen.getExpressionType(expression),
    );

  function after(expression: Ref): Ref {
    const type = binaryen.getExpressionType(expression);
    if (type === unreachable) return expression;
    if (type === none) return module.block(null, [expression, probe()], none);
    const result = untyped._BinaryenFunctionAddVar(ref, type);
    return module.block(
      null,
      [module.local.set(result, expression), probe(), module.local.get(result, type)],
      type,
    );
  }

  let scratch: number | undefined;
  function bounded(address: Ref, reach: Ref): Ref {
    scratch ??= untyped._BinaryenFunctionAddVar(ref, i32);
    const trap = trapPast(module, module.local.tee(scratch, address, i32), reach);
    return module.block(null, [trap, module.local.get(scratch, i32)], i32);
  }

  /** The user's own code, and no other, has an edge at its start. */
  let hasEdges = false;
  function sanitized({ check }: Sanitizer, operands: Ref[], isStore: boolean): Ref {
    const access = isStore ? "write" : hasEdges ? "read" : "libraryRead";
    return module.call(check, [...operands, number(ACCESS[access])], i32);
  }
  const isUnchecked = sanitizer !== null && UNCHECKED.test(name);

  function guard(node: Node, bytes: number, isStore: boolean): undefined {
    if (!sanitizer)
      node.ptr = bounded(node.ptr, module.i64.const(BigInt((node.offset >>> 0) + bytes)));
    else if (!isUnchecked)
      node.ptr = sanitized(sanitizer, [node.ptr, number(node.offset), number(bytes)], isStore);
    if (isStore) node.ptr = call("beforeStore", node.ptr, number(node.offset), number(bytes));
  }

  function guardBulk(node: Node, ranges = ["dest"]): undefined {
    const [size, ...starts] = ["size", ...ranges].map((operand) => {
      const local = untyped._BinaryenFunctionAddVar(ref, i32);
      node[operand] = module.local.tee(local, node[operand], i32);
      return () => module.local.get(local, i32);
    });
    const checks = (isUnchecked ? [] : starts).map((start, index) =>
      module.drop(
        sanitizer
          ? sanitized(sanitizer, [start(), number(0), size()], index === 0)
          : bounded(start(), module.i64.extend_u(size())),
      ),
    );
    node.size = module.block(
      null,
      [module.drop(node.size), ...checks, call("beforeBulk", starts[0](), size())],
      i32,
    );
  }

  const always: Rewrites = {
    Loop(node) {
      node.body = before(node.body);
    },
    Load: (node) => guard(node, node.bytes, false),
    Store: (node) => guard(node, node.bytes, true),
    SIMDLoad: (node) => guard(node, 1, false),
    SIMDLoadStoreLane: (node) => guard(node, laneBytes(node.op), node.store),
    MemoryInit: (node) => guardBulk(node),
    MemoryFill: (node) => guardBulk(node),
    MemoryCopy: (node) => guardBulk(node, ["dest", "source"]),
    MemorySize: () => pagesNow(module),
    MemoryGrow: (node) =>
      module.call(GROW, [call("beforeGrow", node.delta, pagesNow(module))], i32),
    // It would outlast the run.
    DataDrop: () => module.nop(),
  };
  const branches: Rewrites = {
    If(node) {
      node.ifTrue = before(node.ifTrue);
      node.ifFalse = node.ifFalse === 0 ? probe() : before(node.ifFalse);
    },
    // Only a block that is branched to keeps its name.
    Block: (node, expression) => (node.name ? after(expression) : undefined),
    Break: (node, expression) => (node.condition === 0 ? undefined : after(expression)),
  };
  const constants: Constant[] = [];
  const edges: Rewrites = {
    Binary: (node) => void constants.push(...constantsOfBinary(node)),
    Call(node) {
      constants.push(...constantsOfCall(node));
      if (node.target !== sanitizer?.edge) return undefined;
      hasEdges = true;
      return probe();
    },
  };
  const wrapper = untyped.Function(ref);
  const body = walk(wrapper.body, { ...always, ...(sanitizer ? edges : nextBlock && branches) });
  wrapper.body = isUnchecked ? body : before(body);
  return constants;
}
