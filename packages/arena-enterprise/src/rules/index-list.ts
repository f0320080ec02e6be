import type { By } from "./ids.ts";

/** A list of indices with a fixed capacity, which never allocates. */
export class IndexList<Item extends number = number> {
  readonly items: By<number, Item> & Omit<Int32Array, number>;
  length = 0;

  constructor(capacity: number) {
    // One spare place, for `pushIf` to write to when the list is full.
    this.items = new Int32Array(capacity + 1) as typeof this.items;
  }

  push(item: Item): void {
    this.items[this.length++] = item;
  }

  /** Has no branch, since a processor cannot predict who is due in a random game. */
  pushIf(item: Item, wanted: boolean): void {
    this.items[this.length] = item;
    this.length += +wanted;
  }
}
