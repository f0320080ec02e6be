import type { Agent } from "../contract/agent.ts";
import type { Field, Values } from "../contract/batch.ts";
import { InputError } from "../input/errors.ts";

/** The fields that one agent watches in its row of observations. */
export class Watch {
  /** Where each run of watched cells starts and ends. */
  private readonly bounds: number[] = [];
  /** The bytes of the runs: as whole words, and those that are left at their ends. */
  private readonly words: Int32Array[] = [];
  private readonly ends: number[] = [];
  private readonly bytes: Uint8Array;

  constructor(
    private readonly row: Values,
    watches: Agent["watches"],
  ) {
    const isInRow = ({ offset, length }: Pick<Field, "offset" | "length">) =>
      [offset, length].every((size) => Number.isInteger(size) && size >= 0) &&
      offset + length <= row.length;
    if (!Array.isArray(watches) || !watches.every((field) => field && isInRow(field)))
      throw new InputError("what an agent watches must be a list of fields of its layout");
    for (const { offset, length } of watches.toSorted((a, b) => a.offset - b.offset)) {
      const end = this.bounds.at(-1) ?? -1;
      if (offset > end) this.bounds.push(offset, offset + length);
      else this.bounds[this.bounds.length - 1] = Math.max(end, offset + length);
    }
    this.bytes = new Uint8Array(row.buffer);
    for (let run = 0; run < this.bounds.length; run += 2) {
      const [start, end] = [run, run + 1].map(
        (bound) => row.byteOffset + this.bounds[bound] * row.BYTES_PER_ELEMENT,
      );
      const first = Math.min(end, (start + 3) & ~3);
      const last = Math.max(first, end & ~3);
      if (last > first) this.words.push(new Int32Array(row.buffer, first, (last - first) / 4));
      for (let at = start; at < first; at++) this.ends.push(at);
      for (let at = last; at < end; at++) this.ends.push(at);
    }
  }

  /** The cells that are not 0, in order, if there are any. */
  findCells(): number[] | undefined {
    if (this.areAllZeros()) return undefined;
    const { row, bounds } = this;
    const cells = [];
    for (let run = 0; run < bounds.length; run += 2) {
      for (let cell = bounds[run], end = bounds[run + 1]; cell < end; cell++)
        if (row[cell] !== 0) cells.push(cell);
    }
    return cells.length > 0 ? cells : undefined;
  }

  /** Nearly always they are, so it reads four bytes at a time. */
  private areAllZeros(): boolean {
    const { words, ends, bytes } = this;
    let bits = 0;
    for (let run = 0; run < words.length; run++) {
      const row = words[run];
      for (let word = 0; word < row.length; word++) bits |= row[word];
    }
    for (let end = 0; end < ends.length; end++) bits |= bytes[ends[end]];
    return bits === 0;
  }
}
