/** 32-bit words of state in one stream. */
export const STREAM_WORDS = 4;

/** One stream of random numbers: Chris Doty-Humphrey's SFC32, which stays within V8's small integers. */
export class Random {
  private a: number;
  private b: number;
  private c: number;
  private counter: number;

  /** Starts from the `stream`-th group of four words, which must be well mixed already. */
  constructor(words: Int32Array, stream = 0) {
    const first = stream * STREAM_WORDS;
    this.a = words[first];
    this.b = words[first + 1];
    this.c = words[first + 2];
    this.counter = words[first + 3];
  }

  /** 32 random bits, as a signed integer. */
  word(): number {
    const { a, b, c, counter } = this;
    const result = (a + b + counter) | 0;
    this.counter = (counter + 1) | 0;
    this.a = b ^ (b >>> 9);
    this.b = (c + (c << 3)) | 0;
    this.c = (((c << 21) | (c >>> 11)) + result) | 0;
    return result;
  }

  /** Uniform in [0, 1). */
  next(): number {
    return (this.word() >>> 0) / 4294967296;
  }

  /** A whole number from 0 to `count` - 1. */
  below(count: number): number {
    return (this.next() * count) | 0;
  }

  /** A whole number from `min` to `max`, both included. */
  between(min: number, max: number): number {
    return min + this.below(max - min + 1);
  }

  chance(odds: number): boolean {
    return this.next() < odds;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }
}
