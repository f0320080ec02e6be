import { InputError, messageOf } from "@redoubt/sim-core";
import binaryen from "binaryen";
import { checkContract, RECORDER } from "./contract.ts";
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
    addResettableMemory(module);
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

  let scratch: number | undefined;
  /** Traps as the access would have, had the memory never been larger than it is in this run. */
  function checked(address: Ref, reach: Ref): Ref {
    scratch ??= untyped._BinaryenFunctionAddVar(ref, i32);
    const end = module.i64.add(module.i64.extend_u(module.local.tee(scratch, address, i32)), reach);
    const trap = module.if(
      module.i64.gt_u(end, module.global.get(MEMORY_END, i64)),
      module.unreachable(),
    );
    return module.block(null, [trap, module.local.get(scratch, i32)], i32);
  }

  function guard(node: Node, bytes: number, isStore: boolean): undefined {
    node.ptr = checked(node.ptr, module.i64.const(BigInt((node.offset >>> 0) + bytes)));
    if (isStore) node.ptr = call("beforeStore", node.ptr, number(node.offset), number(bytes));
  }

  function guardBulk(node: Node, ranges = ["dest"]): undefined {
    const [size, ...starts] = ["size", ...ranges].map((operand) => {
      const local = untyped._BinaryenFunctionAddVar(ref, i32);
      node[operand] = module.local.tee(local, node[operand], i32);
      return () => module.local.get(local, i32);
    });
    const checks = starts.map((start) =>
      module.drop(checked(start(), module.i64.extend_u(size()))),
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
  const wrapper = untyped.Function(ref);
  wrapper.body = before(walk(wrapper.body, nextBlock ? { ...always, ...branches } : always));
}
