// What a C target compares its input with. A fuzzer would seldom guess those bytes.

import binaryen from "binaryen";
import type { Constant } from "./contract.ts";
import type { Node } from "./walk.ts";

const EQUALITIES = [binaryen.EqInt32, binaryen.NeInt32, binaryen.EqInt64, binaryen.NeInt64];
const COMPARERS = /^(strn?(case)?cmp|memcmp|bcmp|str(case)?str)$/;

function literalOf(expression: binaryen.ExpressionRef | undefined): bigint | undefined {
  if (!expression || binaryen.getExpressionId(expression) !== binaryen.ExpressionIds.Const)
    return undefined;
  return BigInt((binaryen.getExpressionInfo(expression) as binaryen.ConstInfo).value as number);
}

/** The number on the right of `==` or `!=`, in the fewest bytes that hold it, in both orders. */
export function constantsOfBinary({ op, right }: Node): Constant[] {
  const value = EQUALITIES.includes(op) ? literalOf(right) : undefined;
  if (value === undefined) return [];
  const fits = (bits: number) =>
    [BigInt.asIntN, BigInt.asUintN].some((cut) => cut(bits, value) === value);
  const size = [1, 2, 4].find((size) => fits(8 * size)) ?? 8;
  const bytes = Array.from({ length: size }, (_, at) => Number((value >> BigInt(8 * at)) & 255n));
  return [{ bytes }, { bytes: bytes.toReversed() }];
}

/** The literals that are given to `strcmp` and its like. */
export function constantsOfCall({ target, operands }: Node): Constant[] {
  if (!COMPARERS.test(target)) return [];
  const [left, right, size] = [0, 1, 2].map((index) => literalOf(operands[index]));
  const isText = target.startsWith("str");
  return [left, right].flatMap((address) =>
    address === undefined
      ? []
      : { address: Number(address), size: isText || size === undefined ? undefined : Number(size) },
  );
}
