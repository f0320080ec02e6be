import type { List } from "./list.ts";

/** What a timer reads while it is stopped. */
export const STOPPED = -1;

/** The ticks that its owner has left. It lies among the others of its `Timers`. */
@unmanaged
export class Timer {
  ticksLeft: i32;
}

/** Timers that run down together, four at a time, so that an owner costs nothing until it is due. */
export class Timers<Owner> {
  private readonly ticksLeft: StaticArray<i32>;
  private readonly owners: StaticArray<Owner>;
  private count: i32 = 0;

  constructor(capacity: i32) {
    this.ticksLeft = new StaticArray<i32>((capacity + 15) & ~15).fill(STOPPED);
    this.owners = new StaticArray<Owner>(capacity);
  }

  /** The timer of the next owner to be added. */
  get next(): Timer {
    return changetype<Timer>(this.addressOf(this.count));
  }

  add(owner: Owner): void {
    this.owners[this.count++] = owner;
  }

  ticksLeftAt(index: i32): i32 {
    return this.ticksLeft[index];
  }

  /** One that has run out must be set again first, or it stops. */
  runDown(): void {
    for (let at = this.addressOf(0), end = this.addressOf(this.count); at < end; at += 16)
      v128.store(at, i32x4.max_s(i32x4.sub(v128.load(at), i32x4.splat(1)), i32x4.splat(STOPPED)));
  }

  /** Fills the list with the owners of those that have run out, in the order in which they were added. */
  listDue(into: List<Owner>): void {
    const owners = this.owners;
    into.clear();
    const items = changetype<StaticArray<Owner>>(into.extend(this.count));
    let length = 0;
    for (let first = 0; first < this.count; first += 64) {
      let due: u64 = 0;
      for (let lane = 0; lane < min(64, this.count - first); lane += 16)
        due |= (<u64>zerosAmongSixteen(this.addressOf(first + lane))) << lane;
      for (; due !== 0; due &= due - 1) items[length++] = owners[first + <i32>ctz(due)];
    }
    into.length = length;
  }

  private addressOf(index: i32): usize {
    return changetype<usize>(this.ticksLeft) + index * sizeof<i32>();
  }
}

/** A bit for each. Narrowing saturates, so only a zero becomes one. */
function zerosAmongSixteen(at: usize): i32 {
  const low = i16x8.narrow_i32x4_s(v128.load(at), v128.load(at, 16));
  const high = i16x8.narrow_i32x4_s(v128.load(at, 32), v128.load(at, 48));
  return i8x16.bitmask(i8x16.eq(i8x16.narrow_i16x8_s(low, high), i8x16.splat(0)));
}
