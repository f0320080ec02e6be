import { hash } from "node:crypto";
import { STREAM_WORDS } from "./random.ts";

/** A number and its decimal text are the same seed. */
export type Seed = number | string;

/** The one spelling of a seed, however its accents were typed. */
export function seedText(seed: Seed): string {
  return String(seed).normalize();
}

/**
 * The starting words of `count` independent streams. The hash is one-way, so a stream reveals
 * neither the seed nor any other stream.
 */
export function streamWords(
  seed: Seed,
  episode: number,
  purpose: string,
  count: number,
): Int32Array {
  const digest = hash("shake256", `${purpose}\n${episode}\n${seedText(seed)}`, {
    outputLength: count * STREAM_WORDS * 4,
    outputEncoding: "buffer",
  });
  return new Int32Array(digest.buffer, digest.byteOffset, count * STREAM_WORDS);
}

/** The seed that typed text means: a number where nothing is lost, so "7" is 7 and "007" is text. */
export function parseSeed(text: string): Seed {
  const number = Number(text);
  return Number.isFinite(number) && String(number) === text ? number : seedText(text);
}
