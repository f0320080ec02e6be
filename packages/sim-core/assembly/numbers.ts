// What `src/random/numbers.ts` is in WebAssembly.

export type int = i32;

export function truncate(value: f64): i32 {
  return <i32>value;
}

export function fractionOf(word: i32): f64 {
  return <f64>(<u32>word) / 4294967296;
}

export function shareOf(count: i32, word: i32): i32 {
  return <i32>((<u64>(<u32>word) * <u32>count) >> 32);
}
