export const OUTSIDE = -1;

/** Something that is in at most one pool, and remembers where. */
export interface Pooled {
  place: number;
}

/** Adds `item` to an unordered list. */
export function join<Item extends Pooled>(pool: Item[], item: Item): void {
  item.place = pool.push(item) - 1;
}

/** Takes `item` out in constant time, by moving the last item into its place. */
export function leave<Item extends Pooled>(pool: Item[], item: Item): void {
  const last = pool.pop() as Item;
  if (last !== item) {
    pool[item.place] = last;
    last.place = item.place;
  }
  item.place = OUTSIDE;
}
