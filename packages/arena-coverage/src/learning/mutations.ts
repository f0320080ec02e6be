import type { Random } from "@redoubt/sim-core";
import type { Layout } from "../views.ts";

/** AFL's. */
const INTERESTING_BYTES = [0, 1, 16, 32, 64, 100, 127, 128, 255];
const MOST_ADDED = 35;

/** What takes the place of one entry. `byte` is that entry's, or 0 if it is a token or the end. */
type Mutation = (byte: number, random: Random, layout: Layout, entry: number[]) => number[];

const ofByte =
  (change: (byte: number, random: Random) => number): Mutation =>
  (byte, random, { tokens }) => [tokens.length + (change(byte, random) & 255)];

export const MUTATIONS: Record<string, Mutation> = {
  "Set a random byte": ofByte((_, random) => random.below(256)),
  "Set one of AFL's interesting bytes": ofByte((_, random) => random.pick(INTERESTING_BYTES)),
  "Flip a bit": ofByte((byte, random) => byte ^ (1 << random.below(8))),
  "Add 1 to 35": ofByte((byte, random) => byte + random.between(1, MOST_ADDED)),
  "Subtract 1 to 35": ofByte((byte, random) => byte - random.between(1, MOST_ADDED)),
  "Insert a token or a constant, or with none a random byte"(
    _,
    random,
    { tokens, constants },
    entry,
  ) {
    const words = tokens.length + constants.length;
    const word = random.below(words || 256);
    const bytes = words > 0 ? constants[word - tokens.length] : undefined;
    return [...(bytes?.map((byte) => tokens.length + byte) ?? [word]), ...entry];
  },
  Delete: () => [],
};
