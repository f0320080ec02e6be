import type { Agent } from "../contract/agent.ts";
import type { Values } from "../contract/batch.ts";
import { InputError } from "../input/errors.ts";

/** The fields that one agent watches in its row of observations. */
export class Watch {
  /** Where each run of watched cells starts and ends. */
  private readonly bounds: number[] = [];
  private readonly words: Int32Array;

  constructor(
    private readonly row: Values,
    watches: Agent["watches"],
  ) {
    const isInRow = ({ offset, length }: { offset: number; length: number }) =>
      [offset, length].every((size) => Number.isInteger(size) && size >= 0) &&
      offset + length <= row.length;
    if (!Array.isArray(watches) || !watches.every((field) => field && isInRow(field)))
      throw new InputError("what an agent watches must be a list of fields of its layout");
    for (const { offset, length } of watches.toSorted((a, b) => a.offset - b.offset)) {
      const end = this.bounds.at(-1) ?? -1;
      if (offset > end) this.bounds.push(offset, offset + length);
      else this.bounds[this.bounds.length - 1] = Math.max(end, offset + length);
    }
    this.words = new Int32Array(row.buffer, 0, row.buffer.byteLength >> 2);
  }

  /** The cells that are not 0, in order, if there are any. Nearly all are 0, so it reads whole words. */
  findCells(): number[] | undefined {
    const { row, bounds, words } = this;
    const cellsPerWord = 4 / row.BYTES_PER_ELEMENT;
    const shift = cellsPerWord >> 1;
    const rowStart = (row.byteOffset * cellsPerWord) >> 2;
    let cells: number[] | undefined;
    for (let run = 0; run < bounds.length; run += 2) {
      const [start, end] = [bounds[run], bounds[run + 1]];
      for (let word = (rowStart + start) >> shift; word << shift < rowStart + end; word++) {
        if (word < words.length && words[word] === 0) continue;
        const first = (word << shift) - rowStart;
        for (
          let cell = Math.max(start, first);
          cell < Math.min(end, first + cellsPerWord);
          cell++
        ) {
          if (row[cell] === 0) continue;
          cells ??= [];
          cells.push(cell);
        }
      }
    }
    return cells;
  }
}
