import { fractionOf, type int, shareOf } from "./numbers.ts";

/** 32-bit words of state in one stream. */
export const STREAM_WORDS = 4;

const UNSEEDED = new Int32Array(STREAM_WORDS);

/** One stream of random numbers: Chris Doty-Humphrey's SFC32, which stays within V8's small integers. */
export class Random {
  private a: int = 0;
  private b: int = 0;
  private c: int = 0;
  private counter: int = 0;

  constructor(words: Int32Array = UNSEEDED, stream: int = 0) {
    this.restart(words, stream);
  }

  /** Starts from the `stream`-th group of four words, which must be well mixed already. */
  restart(words: Int32Array, stream: int): void {
    const first = stream * STREAM_WORDS;
    this.a = words[first];
    this.b = words[first + 1];
    this.c = words[first + 2];
    this.counter = words[first + 3];
  }

  /** 32 random bits, as a signed integer. */
  word(): int {
    const b = this.b;
    const c = this.c;
    const result = (this.a + b + this.counter) | 0;
    this.counter = (this.counter + 1) | 0;
    this.a = b ^ (b >>> 9);
    this.b = (c + (c << 3)) | 0;
    this.c = (((c << 21) | (c >>> 11)) + result) | 0;
    return result;
  }

  /** Uniform in [0, 1). */
  next(): number {
    return fractionOf(this.word());
  }

  /** A whole number from 0 to `count` - 1. */
  below(count: int): int {
    return shareOf(count, this.word());
  }

  /** A whole number from `min` to `max`, both included. */
  between(min: int, max: int): int {
    return min + this.below(max - min + 1);
  }

  chance(odds: number): boolean {
    return this.next() < odds;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }
}
