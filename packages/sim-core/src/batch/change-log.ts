import type { Changes, Values } from "../contract/batch.ts";

/** Writes observations and masks, and lists the cells that this changed. */
export class ChangeLog<Observations extends Values = Values> implements Changes {
  readonly cells = { items: new Int32Array(1024), length: 0 };

  constructor(
    readonly observations: Observations,
    readonly masks: Uint8Array,
  ) {}

  /** Call before each step, and after each reset, which is always sent whole. */
  clear(): void {
    this.cells.length = 0;
  }

  observe(cell: number, value: number): void {
    if (this.observations[cell] === value) return;
    this.observations[cell] = value;
    this.list(cell);
  }

  allow(cell: number, isAllowed: boolean): void {
    if (this.masks[cell] === +isAllowed) return;
    this.masks[cell] = +isAllowed;
    this.list(this.observations.length + cell);
  }

  private list(cell: number): void {
    const { cells } = this;
    if (cells.length === cells.items.length) {
      const items = new Int32Array(2 * cells.length);
      items.set(cells.items);
      cells.items = items;
    }
    cells.items[cells.length++] = cell;
  }
}
