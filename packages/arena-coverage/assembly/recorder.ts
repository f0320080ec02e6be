// What an instrumented target calls. As WebAssembly, it spares each probe a trip into JavaScript.

import {
  BLOCKS,
  COUNTS,
  DIRTY_PAGES,
  ENTRIES,
  HASHES,
  IDS,
  IS_DIRTY,
  IS_REACHED,
  MAX_MEMORY_BYTES,
  MAX_REACHED,
  PAGE_SHIFT,
} from "../src/target/recorder-memory";

const BYTES_PER_FUEL = 64;

let fuel = 0;
let wantsMoreMemory = false;
let previous = 0;
let taken = 0;
let dirty = 0;
let reached = 0;

export function begin(budget: i32): void {
  fuel = budget;
  previous = 0;
  wantsMoreMemory = false;
}

export function isOverLimit(): bool {
  return fuel < 0;
}

export function isOverMemory(): bool {
  return wantsMoreMemory;
}

export function passMemoryLimit(): void {
  wantsMoreMemory = true;
  fuel = 0;
  tick();
}

/** For the loops and functions that have no probe. */
export function tick(): void {
  if (--fuel < 0) unreachable();
}

export function probe(block: i32): void {
  tick();
  if (!load<u8>(block & (MAX_REACHED - 1), IS_REACHED)) {
    store<u8>(block & (MAX_REACHED - 1), 1, IS_REACHED);
    reached++;
  }
  const id = load<u8>(block & (BLOCKS - 1), IDS) as i32;
  const cell = (id << 8) | previous;
  const count = load<u32>(cell << 2, COUNTS);
  if (count === 0) store<u32>(taken++ << 2, cell, ENTRIES);
  store<u32>(cell << 2, count + 1, COUNTS);
  previous = id;
}

export function blocksReached(): i32 {
  return reached;
}

export function forgetBlocks(): void {
  memory.fill(IS_REACHED, 0, MAX_REACHED);
  reached = 0;
}

function markDirty(start: u64, size: u64): void {
  // Such a write traps, and changes nothing.
  if (size === 0 || start + size > u64(MAX_MEMORY_BYTES)) return;
  const last = ((start + size - 1) >> PAGE_SHIFT) as i32;
  for (let page = (start >> PAGE_SHIFT) as i32; page <= last; page++) {
    if (load<u8>(page, IS_DIRTY)) continue;
    store<u8>(page, 1, IS_DIRTY);
    store<u16>(dirty++ << 1, page, DIRTY_PAGES);
  }
}

export function beforeStore(address: u32, offset: u32, size: u32): u32 {
  markDirty((address as u64) + offset, size);
  return address;
}

/** For work on that many bytes. */
export function charge(size: u32): void {
  if (size <= (MAX_MEMORY_BYTES as u32)) fuel -= size / BYTES_PER_FUEL;
  tick();
}

export function beforeBulk(address: u32, size: u32): u32 {
  markDirty(address, size);
  charge(size);
  return size;
}

export function beforeGrow(more: u32, present: u32): u32 {
  if (((more as u64) + present) << 16 > u64(MAX_MEMORY_BYTES)) passMemoryLimit();
  tick();
  return more;
}

/** Returns how many pages were written to, and forgets them. */
export function takeDirtyPages(): i32 {
  const count = dirty;
  while (dirty > 0) store<u8>(load<u16>(--dirty << 1, DIRTY_PAGES), 0, IS_DIRTY);
  return count;
}

/** The finaliser of SplitMix64. */
function mix(value: u64): u64 {
  let bits = value + u64(0x9e3779b9) * 0x7f4a7c15;
  bits = (bits ^ (bits >> 30)) * ((u64(0xbf58476d) << 32) | 0x1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * ((u64(0x94d049bb) << 32) | 0x133111eb);
  return bits ^ (bits >> 31);
}

/** Writes the entries and the hashes, clears the counts, and returns how many entries there are. */
export function finish(): i32 {
  let path: u64 = 0;
  let countedPath: u64 = 0;
  let entries = 0;
  for (let index = 0; index < taken; index++) {
    const cell = load<u32>(index << 2, ENTRIES);
    const entry = (cell << 8) | (load<u32>(cell << 2, COUNTS) & 255);
    store<u32>(cell << 2, 0, COUNTS);
    if ((entry & 255) === 0) continue;
    store<u32>(entries++ << 2, entry, ENTRIES);
    // Sums, since a path has no order.
    path += mix(cell);
    countedPath += mix(entry);
  }
  store<u64>(HASHES, path);
  store<u64>(HASHES, countedPath, 8);
  taken = 0;
  return entries;
}
