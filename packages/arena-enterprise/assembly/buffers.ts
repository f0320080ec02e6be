// What `src/engine/engine.ts` copies to and from.

import { STREAM_WORDS } from "../../sim-core/src/random/random.ts";
import { SHARED_STREAMS } from "../src/rules/codes.ts";
import { attackerCount, defenderCount } from "./scenario.ts";

/** How many slots the batch has. */
export declare const size: i32;

/** How many slots are played together. */
export const TILE_SIZE = 16;

// By seat: for each defender in turn, one for each slot. Those of a whole tile are read at once.
export const choices = new StaticArray<i32>(defenderCount * size + TILE_SIZE);
export const messages = new StaticArray<u8>(defenderCount * size + TILE_SIZE);
/** The part of the last reward that arose in the defender's own zones. */
export const ownRewards = new StaticArray<f64>(defenderCount * size);

export const rewards = new StaticArray<f64>(size);

export const seedWords = new Int32Array(
  (SHARED_STREAMS + attackerCount + defenderCount) * STREAM_WORDS,
);
export const streamWords = seedWords.dataStart;
