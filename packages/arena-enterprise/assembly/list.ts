/** A list that keeps its room when it is cleared, since no memory is ever given back. */
@unmanaged
export class List<Item> {
  length: i32 = 0;
  /** None until the first is added, so that an owner's lists lie close together. */
  items: StaticArray<Item> = changetype<StaticArray<Item>>(0);
  private room: i32 = 0;

  at(index: i32): Item {
    return this.items[index];
  }

  push(item: Item): void {
    if (this.length === this.room) this.grow();
    this.items[this.length++] = item;
  }

  /** Has no branch on `isWanted`, since a processor cannot predict who is due in a random game. */
  pushIf(item: Item, isWanted: bool): void {
    if (this.length === this.room) this.grow();
    this.items[this.length] = item;
    this.length += i32(isWanted);
  }

  pop(): Item {
    return this.items[--this.length];
  }

  /** -1 if it is not there. */
  indexOf(item: Item): i32 {
    let index = this.length - 1;
    while (index >= 0 && this.items[index] !== item) index--;
    return index;
  }

  /** Unless it is there already. */
  add(item: Item): void {
    if (this.indexOf(item) < 0) this.push(item);
  }

  clear(): void {
    this.length = 0;
  }

  /** Adds `count` items, and returns the address at which to write them. */
  extend(count: i32): usize {
    while (this.room < this.length + count) this.grow();
    this.length += count;
    return changetype<usize>(this.items) + (this.length - count) * sizeof<Item>();
  }

  private grow(): void {
    this.room = 2 * this.room + 3;
    const items = new StaticArray<Item>(this.room);
    memory.copy(
      changetype<usize>(items),
      changetype<usize>(this.items),
      this.length * sizeof<Item>(),
    );
    this.items = items;
  }
}

/** What `make` gives for each index. */
export function tableOf<Item>(length: i32, make: (index: i32) => Item): StaticArray<Item> {
  const table = new StaticArray<Item>(length);
  for (let index = 0; index < length; index++) table[index] = make(index);
  return table;
}

/** The length of one of the scenario's lists. */
export function lengthOf(list: (place: i32) => i32): i32 {
  let length = 0;
  while (list(length) >= 0) length++;
  return length;
}

/** The `index`-th member of a set of bits, from the lowest. */
export function nthBit(bits: i32, index: i32): i32 {
  for (; index > 0; index--) bits &= bits - 1;
  return bits & -bits;
}
