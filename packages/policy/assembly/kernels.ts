// SIMD kernels that work in the heap of TensorFlow's WASM backend. Matrices are float32, by rows.
// Most features and most ReLU outputs are 0, so products skip those. The other terms are added in
// the backend's own order, which gives its very bits.

type Address = i32;

const FLOAT = 4;
const VECTOR = 16;
/** Eight vectors of sums fill half of the registers. */
const TILE = 32;
/** The rows whose part of a weight gradient is summed in registers: one bit for each. */
const BLOCK = 32;

/** The columns in the next tile. It never leaves less than a vector, unless that is all. */
function tileWidth(left: i32): i32 {
  if (left < 4) return 1;
  if (left <= TILE) return left;
  return left < TILE + 4 ? TILE / 2 : TILE;
}

/** A bit for each of up to 64 numbers that is not 0. */
@inline
function nonZeros(numbers: Address, count: i32): u64 {
  const zero = f32x4.splat(0);
  let bits: u64 = 0;
  let done = 0;
  for (; done + 16 <= count; done += 16) {
    const at = numbers + done * FLOAT;
    const low = i16x8.narrow_i32x4_s(
      f32x4.ne(v128.load(at), zero),
      f32x4.ne(v128.load(at, 16), zero),
    );
    const high = i16x8.narrow_i32x4_s(
      f32x4.ne(v128.load(at, 32), zero),
      f32x4.ne(v128.load(at, 48), zero),
    );
    bits |= u64(i8x16.bitmask(i8x16.narrow_i16x8_s(low, high))) << done;
  }
  for (; done + 4 <= count; done += 4)
    bits |= u64(i32x4.bitmask(f32x4.ne(v128.load(numbers + done * FLOAT), zero))) << done;
  for (; done < count; done++) bits |= u64(load<f32>(numbers + done * FLOAT) !== 0) << done;
  return bits;
}

@inline
function addProduct(sum: v128, factor: v128, other: v128): v128 {
  return f32x4.add(sum, f32x4.mul(factor, other));
}

/** In this order of operands, a NaN stays one. */
@inline
function storeHalves(into: Address, half: i32, a: v128, b: v128, floor: v128): void {
  v128.store(into, f32x4.pmax(a, floor));
  v128.store(into + half, f32x4.pmax(b, floor));
}

/**
 * into = max(floor, start + Σ factors[i] × the matrix's row i), in one tile. The tile is two halves
 * of `vectors` each, which overlap where it is narrower; with none, it is a single column.
 * The terms are those of `bits`, or if that is 0, those whose factors are not.
 */
@inline
function combineRows(
  vectors: i32,
  width: i32,
  start: Address,
  factors: Address,
  factorStride: i32,
  count: i32,
  bits: u64,
  matrix: Address,
  stride: i32,
  floor: v128,
  into: Address,
): void {
  const half = width * FLOAT - vectors * VECTOR;
  let a0 = f32x4.splat(0);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b0 = a0;
  let b1 = a0;
  let b2 = a0;
  let b3 = a0;
  if (start !== 0) {
    a0 = vectors === 0 ? v128.load32_zero(start) : v128.load(start);
    if (vectors > 0) b0 = v128.load(start + half);
    if (vectors > 1) {
      a1 = v128.load(start, 16);
      b1 = v128.load(start + half, 16);
    }
    if (vectors > 2) {
      a2 = v128.load(start, 32);
      a3 = v128.load(start, 48);
      b2 = v128.load(start + half, 32);
      b3 = v128.load(start + half, 48);
    }
  }
  for (let first = 0; first < count; first += 64) {
    let left = bits !== 0 ? bits : nonZeros(factors + first * FLOAT, min(64, count - first));
    for (; left !== 0; left &= left - 1) {
      const term = first + i32(ctz(left));
      const factor = v128.load32_splat(factors + term * factorStride);
      const a = matrix + term * stride;
      const b = a + half;
      a0 = addProduct(a0, factor, vectors === 0 ? v128.load32_zero(a) : v128.load(a));
      if (vectors > 0) b0 = addProduct(b0, factor, v128.load(b));
      if (vectors > 1) {
        a1 = addProduct(a1, factor, v128.load(a, 16));
        b1 = addProduct(b1, factor, v128.load(b, 16));
      }
      if (vectors > 2) {
        a2 = addProduct(a2, factor, v128.load(a, 32));
        a3 = addProduct(a3, factor, v128.load(a, 48));
        b2 = addProduct(b2, factor, v128.load(b, 32));
        b3 = addProduct(b3, factor, v128.load(b, 48));
      }
    }
  }
  if (vectors === 0) v128.store32_lane(into, f32x4.pmax(a0, floor), 0);
  else storeHalves(into, half, a0, b0, floor);
  if (vectors > 1) storeHalves(into + VECTOR, half, a1, b1, floor);
  if (vectors > 2) {
    storeHalves(into + 2 * VECTOR, half, a2, b2, floor);
    storeHalves(into + 3 * VECTOR, half, a3, b3, floor);
  }
}

/** `combineRows`, compiled for each size of tile. */
@inline
function combine(
  width: i32,
  start: Address,
  factors: Address,
  step: i32,
  count: i32,
  bits: u64,
  matrix: Address,
  stride: i32,
  floor: v128,
  into: Address,
): void {
  if (width > 16)
    combineRows(4, width, start, factors, step, count, bits, matrix, stride, floor, into);
  else if (width > 8)
    combineRows(2, width, start, factors, step, count, bits, matrix, stride, floor, into);
  else if (width > 1)
    combineRows(1, width, start, factors, step, count, bits, matrix, stride, floor, into);
  else combineRows(0, width, start, factors, step, count, bits, matrix, stride, floor, into);
}

@inline
function ownerOf(owners: Address, row: i32): i32 {
  return owners === 0 ? 0 : load<i32>(owners + row * FLOAT);
}

/** Four rows of a tile of 4 to 8 columns. There, to find the zeros would cost more than it saves. */
function narrowRows(
  y: Address,
  x: Address,
  weights: Address,
  bias: Address,
  inputs: i32,
  width: i32,
  stride: i32,
  floor: v128,
): void {
  const half = width * FLOAT - VECTOR;
  const step = inputs * FLOAT;
  let a0 = v128.load(bias);
  let b0 = v128.load(bias + half);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b1 = b0;
  let b2 = b0;
  let b3 = b0;
  for (let at = x, row = weights; at !== x + step; at += FLOAT, row += stride) {
    const a = v128.load(row);
    const b = v128.load(row + half);
    let factor = v128.load32_splat(at);
    a0 = addProduct(a0, factor, a);
    b0 = addProduct(b0, factor, b);
    factor = v128.load32_splat(at + step);
    a1 = addProduct(a1, factor, a);
    b1 = addProduct(b1, factor, b);
    factor = v128.load32_splat(at + 2 * step);
    a2 = addProduct(a2, factor, a);
    b2 = addProduct(b2, factor, b);
    factor = v128.load32_splat(at + 3 * step);
    a3 = addProduct(a3, factor, a);
    b3 = addProduct(b3, factor, b);
  }
  storeHalves(y, half, a0, b0, floor);
  storeHalves(y + stride, half, a1, b1, floor);
  storeHalves(y + 2 * stride, half, a2, b2, floor);
  storeHalves(y + 3 * stride, half, a3, b3, floor);
}

/** y = x × weights + bias, perhaps with ReLU. `owners`, if any, says which row of `bias` each row gets. */
export function dense(
  y: Address,
  x: Address,
  weights: Address,
  bias: Address,
  owners: Address,
  rows: i32,
  inputs: i32,
  outputs: i32,
  hasRelu: bool,
): void {
  const floor = f32x4.splat(hasRelu ? 0 : -Infinity);
  const stride = outputs * FLOAT;
  for (let column = 0; column < outputs; ) {
    const width = tileWidth(outputs - column);
    const at = column * FLOAT;
    let row = 0;
    for (; width > 1 && width <= 8 && bias !== 0 && owners === 0 && row + 4 <= rows; row += 4) {
      const factors = x + row * inputs * FLOAT;
      const into = y + row * stride + at;
      narrowRows(into, factors, weights + at, bias + at, inputs, width, stride, floor);
    }
    for (; row < rows; row++) {
      const start = bias === 0 ? 0 : bias + ownerOf(owners, row) * stride + at;
      const factors = x + row * inputs * FLOAT;
      const into = y + row * stride + at;
      combine(width, start, factors, FLOAT, inputs, 0, weights + at, stride, floor, into);
    }
    column += width;
  }
}

/** gradient = xᵀ × bySum */
export function weightGradient(
  gradient: Address,
  x: Address,
  bySum: Address,
  rows: i32,
  inputs: i32,
  outputs: i32,
): void {
  const zero = f32x4.splat(0);
  const floor = f32x4.splat(-Infinity);
  const step = inputs * FLOAT;
  const stride = outputs * FLOAT;
  memory.fill(gradient, 0, inputs * stride);
  for (let first = 0; first < rows; first += BLOCK) {
    const count = min(BLOCK, rows - first);
    let masks = zero;
    for (let input = 0; input < inputs; input++) {
      const factors = x + first * step + input * FLOAT;
      // The rows in which it is not 0 are found for four inputs at once.
      const isWhole = (input | 3) < inputs;
      if (isWhole && (input & 3) !== 0) masks = v128.shuffle<i32>(masks, masks, 1, 2, 3, 0);
      else {
        masks = zero;
        for (let row = count - 1; row >= 0; row--) {
          const at = factors + row * step;
          const isUsed = f32x4.ne(isWhole ? v128.load(at) : v128.load32_zero(at), zero);
          masks = i32x4.sub(i32x4.add(masks, masks), isUsed);
        }
      }
      const bits = u64(u32(i32x4.extract_lane(masks, 0)));
      for (let column = 0; bits !== 0 && column < outputs; ) {
        const width = tileWidth(outputs - column);
        const sums = gradient + input * stride + column * FLOAT;
        const matrix = bySum + first * stride + column * FLOAT;
        combine(width, sums, factors, step, count, bits, matrix, stride, floor, sums);
        column += width;
      }
    }
  }
}

/** `byValue` where `value` is above 0, and elsewhere 0. */
export function reluGradient(bySum: Address, byValue: Address, value: Address, count: i32): void {
  const end = count * FLOAT;
  let at = 0;
  for (; at + VECTOR <= end; at += VECTOR) {
    const isActive = f32x4.gt(v128.load(value + at), f32x4.splat(0));
    v128.store(bySum + at, v128.and(v128.load(byValue + at), isActive));
  }
  for (; at < end; at += FLOAT)
    store<f32>(bySum + at, load<f32>(value + at) > 0 ? load<f32>(byValue + at) : 0);
}

/** The sum of each owner's rows, or with no owners, of all. */
export function sumRows(
  sums: Address,
  x: Address,
  owners: Address,
  rows: i32,
  width: i32,
  count: i32,
): void {
  const stride = width * FLOAT;
  memory.fill(sums, 0, count * stride);
  for (let row = 0; row < rows; row++) {
    const from = x + row * stride;
    const into = sums + ownerOf(owners, row) * stride;
    let at = 0;
    for (; at + VECTOR <= stride; at += VECTOR)
      v128.store(into + at, f32x4.add(v128.load(into + at), v128.load(from + at)));
    for (; at < stride; at += FLOAT)
      store<f32>(into + at, load<f32>(into + at) + load<f32>(from + at));
  }
}

/** For each row, a copy of its owner's. */
export function spreadRows(y: Address, x: Address, owners: Address, rows: i32, width: i32): void {
  const stride = width * FLOAT;
  for (let row = 0; row < rows; row++) {
    const from = x + ownerOf(owners, row) * stride;
    const into = y + row * stride;
    let at = 0;
    for (; at + VECTOR <= stride; at += VECTOR) v128.store(into + at, v128.load(from + at));
    for (; at < stride; at += FLOAT) store<f32>(into + at, load<f32>(from + at));
  }
}
