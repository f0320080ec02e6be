import { InputError, messageOf } from "@redoubt/sim-core";
import binaryen from "binaryen";
import { checkContract, RECORDER, RESTORE_GLOBALS, SAVE_GLOBALS } from "./contract.ts";
import { MAX_MEMORY_BYTES } from "./recorder-memory.ts";
import { type Node, type Rewrites, walk } from "./walk.ts";

type Ref = binaryen.ExpressionRef;

const { i32, none, unreachable } = binaryen;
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
const WIDEST_STORE = 16;

/** What Binaryen's typings leave out. */
const untyped = binaryen as unknown as {
  readBinary(bytes: Uint8Array, features: number): binaryen.Module;
  Function(ref: binaryen.FunctionRef): { body: Ref };
  _BinaryenFunctionAddVar(ref: binaryen.FunctionRef, type: binaryen.Type): number;
};

/**
 * Adds a probe to every block, and reports every write to memory. With `prefixes`, only the
 * functions whose names start with one are probed; the loops of the others still use up the budget.
 */
export function instrument(bytes: Uint8Array, prefixes?: readonly string[]): Uint8Array {
  const { hasOwnProbes } = checkContract(bytes);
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
    let blocks = 0;
    for (const { ref, name } of functions) {
      const isProbed =
        !hasOwnProbes && (prefixes?.some((prefix) => name.startsWith(prefix)) ?? true);
      instrumentFunction(module, ref, isProbed ? () => blocks++ : null);
    }
    exportGlobals(module);
    return module.emitBinary() as Uint8Array;
  } finally {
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

function instrumentFunction(
  module: binaryen.Module,
  ref: binaryen.FunctionRef,
  nextBlock: (() => number) | null,
): void {
  const call = (hook: keyof typeof HOOKS, ...operands: Ref[]) =>
    module.call(`${RECORDER}.${hook}`, operands, HOOKS[hook][1]);
  const number = (value: number) => module.i32.const(value);
  const probe = () => (nextBlock ? call("probe", number(nextBlock())) : call("tick"));
  const before = (expression: Ref) =>
    module.block(null, [probe(), expression], binaryen.getExpressionType(expression));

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

  function reportBulk(node: Node): undefined {
    const address = untyped._BinaryenFunctionAddVar(ref, i32);
    node.dest = module.local.tee(address, node.dest, i32);
    node.size = call("beforeBulk", module.local.get(address, i32), node.size);
  }

  const always: Rewrites = {
    Loop(node) {
      node.body = before(node.body);
    },
    Store(node) {
      node.ptr = call("beforeStore", node.ptr, number(node.offset), number(node.bytes));
    },
    SIMDLoadStoreLane(node) {
      if (node.store)
        node.ptr = call("beforeStore", node.ptr, number(node.offset), number(WIDEST_STORE));
    },
    MemoryInit: reportBulk,
    MemoryCopy: reportBulk,
    MemoryFill: reportBulk,
    MemoryGrow(node) {
      node.delta = call("beforeGrow", node.delta, module.memory.size());
    },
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
  const wrapper = untyped.Function(ref);
  wrapper.body = before(walk(wrapper.body, nextBlock ? { ...always, ...branches } : always));
}

function exportGlobals(module: binaryen.Module): void {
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
