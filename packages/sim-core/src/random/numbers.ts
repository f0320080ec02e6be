// The generator and its distributions are compiled into WebAssembly too, so they keep to what
// AssemblyScript has. There, `assembly/numbers.ts` takes the place of this file.

/** 32 bits, with a sign. */
export type int = number;

export const truncate = (value: number): int => value | 0;

/** A word, without its sign, as a fraction from 0 to below 1. */
export const fractionOf = (word: int): number => (word >>> 0) / 4294967296;

/** That fraction of `count`, rounded down. */
export const shareOf = (count: int, word: int): int => (fractionOf(word) * count) | 0;
