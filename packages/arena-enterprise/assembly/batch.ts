import { ownRewards, rewards, seedWords, size, TILE_SIZE } from "./buffers.ts";
import { Episode } from "./episode.ts";
import { tableOf } from "./list.ts";
import type { Host } from "./network.ts";
import { changedCells, changedValues, Observer, showStart, writeMask } from "./observer.ts";
import { defenderCount } from "./scenario.ts";
import { Tile } from "./tile.ts";
import { actionCount } from "./views.ts";

const observers = tableOf<Observer>(
  (size + TILE_SIZE - 1) / TILE_SIZE,
  () => new Observer(new Tile()),
);

export function tileOf(slot: i32): Tile {
  return observers[slot / TILE_SIZE].tile;
}

const episodes = tableOf<Episode>(size, (slot: i32) => {
  const tile = tileOf(slot);
  const episode = new Episode(tile, slot);
  tile.episodes.push(episode);
  return episode;
});

export function episodeIn(slot: i32): Episode {
  return episodes[slot];
}

export function hostIn(slot: i32, index: i32): Host {
  return episodeIn(slot).host(index);
}

const mask = new StaticArray<bool>(
  tableOf<i32>(defenderCount, actionCount).reduce<i32>((a: i32, b: i32) => max(a, b), 0),
);

/** Starts an episode from `streamWords`. */
export function reset(slot: i32): void {
  changedCells.length = changedValues.length = 0;
  episodeIn(slot).seed(seedWords);
  episodeIn(slot).reset();
  showStart(episodeIn(slot));
}

/** What is still to be drawn comes from `streamWords`. */
export function fork(slot: i32): void {
  episodeIn(slot).seed(seedWords);
  episodeIn(slot).green.drawNextRareTurn();
}

export function hasStrayChoice(): bool {
  return observers.some((observer: Observer) => observer.tile.hasStrayChoice);
}

export function step(): void {
  changedCells.length = changedValues.length = 0;
  clear(rewards);
  clear(ownRewards);
  for (let index = 0; index < observers.length; index++) {
    observers[index].tile.playTick();
    observers[index].showTick();
  }
}

function clear(amounts: StaticArray<f64>): void {
  memory.fill(changetype<usize>(amounts), 0, amounts.length * sizeof<f64>());
}

export function showTick(slot: i32): void {
  changedCells.length = changedValues.length = 0;
  observers[slot / TILE_SIZE].showTick();
}

export function maskOf(slot: i32, defender: i32): StaticArray<bool> {
  writeMask(episodeIn(slot).defenders[defender], mask);
  return mask;
}

export function changeCount(): i32 {
  return changedCells.length;
}

export function cellsAddress(): StaticArray<i32> {
  return changedCells.items;
}

export function valuesAddress(): StaticArray<u8> {
  return changedValues.items;
}

/** All the state lies below this address. */
export function memoryInUse(): usize {
  const end = heap.alloc(0);
  heap.free(end);
  return end;
}

/** Makes room for a copy of that state. */
export function setMemoryInUse(end: usize): void {
  heap.reset();
  while (memoryInUse() < end)
    heap.alloc(min<usize>(1 << 29, end - memoryInUse()) - sizeof<usize>());
}
