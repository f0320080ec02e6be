import { InputError } from "@redoubt/sim-core";
import binaryen from "binaryen";

type Ref = binaryen.ExpressionRef;

/** One of Binaryen's wrappers of an expression. Its typings leave them out. */
export type Node = Record<string, number> & {
  name: string | null;
  store: boolean;
  target: string;
  operands: Ref[];
};

/** Every kind of expression that a target may use, and its operands. The others can keep state that we do not restore. */
const OPERANDS = {
  Block: ["children"],
  If: ["condition", "ifTrue", "ifFalse"],
  Loop: ["body"],
  Break: ["value", "condition"],
  Switch: ["value", "condition"],
  Call: ["operands"],
  CallIndirect: ["operands", "target"],
  Return: ["value"],
  Drop: ["value"],
  Select: ["ifTrue", "ifFalse", "condition"],
  LocalGet: [],
  LocalSet: ["value"],
  GlobalGet: [],
  GlobalSet: ["value"],
  Const: [],
  Unary: ["value"],
  Binary: ["left", "right"],
  Load: ["ptr"],
  Store: ["ptr", "value"],
  MemorySize: [],
  MemoryGrow: ["delta"],
  MemoryInit: ["dest", "offset", "size"],
  MemoryCopy: ["dest", "source", "size"],
  MemoryFill: ["dest", "value", "size"],
  DataDrop: [],
  SIMDExtract: ["vec"],
  SIMDReplace: ["vec", "value"],
  SIMDShuffle: ["left", "right"],
  SIMDTernary: ["a", "b", "c"],
  SIMDShift: ["vec", "shift"],
  SIMDLoad: ["ptr"],
  SIMDLoadStoreLane: ["ptr", "vec"],
  TupleMake: ["operands"],
  TupleExtract: ["tuple"],
  Nop: [],
  Unreachable: [],
} satisfies Record<string, string[]>;

export type Kind = keyof typeof OPERANDS;
export type Rewrites = Partial<Record<Kind, (node: Node, expression: Ref) => Ref | undefined>>;

const { ExpressionIds, ...wrappers } = binaryen as unknown as {
  ExpressionIds: Record<string, number>;
} & Record<Kind, (expression: Ref) => Node>;
const KINDS = new Map(Object.entries(ExpressionIds).map(([kind, id]) => [id, kind as Kind]));

/** Rewrites a tree from its leaves up. A rewrite alters its node, or returns what takes its place. */
export function walk(expression: Ref, rewrites: Rewrites): Ref {
  const kind = KINDS.get(binaryen.getExpressionId(expression)) as Kind;
  if (!Object.hasOwn(OPERANDS, kind))
    throw new InputError(`uses the instruction ${kind}, which a target cannot use`);
  if (OPERANDS[kind].length === 0 && !rewrites[kind]) return expression;

  const node = wrappers[kind](expression);
  for (const operand of OPERANDS[kind]) {
    const old: Ref | Ref[] = node[operand];
    // An operand that is left out is 0.
    if (old === 0) continue;
    const walkOne = (each: Ref) => walk(each, rewrites);
    Object.assign(node, { [operand]: Array.isArray(old) ? old.map(walkOne) : walkOne(old) });
  }
  return rewrites[kind]?.(node, expression) ?? expression;
}
