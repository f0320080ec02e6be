import { MAX_INPUT_BYTES } from "./target/contract.ts";

const BYTES = 256;

/** The scenario's tokens, then the 256 single bytes, then EOF. */
export class Dictionary {
  readonly eof: number;
  readonly size: number;
  /** The last input that was decoded, in its first `length` bytes. */
  readonly input: Uint8Array;
  length = 0;

  constructor(
    readonly tokens: readonly Uint8Array[],
    readonly inputSize: number,
  ) {
    this.eof = tokens.length + BYTES;
    this.size = this.eof + 1;
    const longest = Math.max(1, ...tokens.map(({ length }) => length));
    this.input = new Uint8Array(Math.min(inputSize * longest, MAX_INPUT_BYTES));
  }

  /** Joins the entries before the first EOF. They are the `inputSize` numbers from `first` on. */
  decode(actions: Int32Array, first: number): void {
    const { tokens, input, eof } = this;
    let length = 0;
    for (let place = first; place < first + this.inputSize; place++) {
      const entry = actions[place];
      if (entry === eof) break;
      if (entry >= tokens.length) input[length++] = entry - tokens.length;
      else for (const byte of tokens[entry]) input[length++] = byte;
    }
    // A typed array ignores what is written past its end.
    this.length = Math.min(length, input.length);
  }

  lastInput(): Uint8Array {
    return this.input.slice(0, this.length);
  }
}

/** Returns what spells an input in entries, with the longest token wherever one fits. */
export function createSpeller(tokens: readonly Uint8Array[]): (input: Uint8Array) => number[] {
  const longestFirst = [...tokens.keys()].sort((a, b) => tokens[b].length - tokens[a].length);
  const byFirstByte = Map.groupBy(longestFirst, (entry) => tokens[entry][0]);
  return (input) => {
    const entries: number[] = [];
    for (let at = 0; at < input.length;) {
      const fits = (entry: number) =>
        tokens[entry].every((byte, index) => byte === input[at + index]);
      const token = byFirstByte.get(input[at])?.find(fits);
      entries.push(token ?? tokens.length + input[at]);
      at += token === undefined ? 1 : tokens[token].length;
    }
    return entries;
  };
}
