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
    this.input = new Uint8Array(inputSize * Math.max(1, ...tokens.map(({ length }) => length)));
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
    this.length = length;
  }

  lastInput(): Uint8Array {
    return this.input.slice(0, this.length);
  }
}
