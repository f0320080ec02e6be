/** A list of indices with a fixed capacity, which never allocates. */
export class IndexList {
  readonly items: Int32Array;
  length = 0;

  constructor(capacity: number) {
    // One spare place, for `pushIf` to write to when the list is full.
    this.items = new Int32Array(capacity + 1);
  }

  push(item: number): void {
    this.items[this.length++] = item;
  }

  /** Has no branch, since a processor cannot predict who is due in a random game. */
  pushIf(item: number, wanted: boolean): void {
    this.items[this.length] = item;
    this.length += +wanted;
  }
}
