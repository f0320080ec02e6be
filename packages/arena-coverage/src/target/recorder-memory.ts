// Where things lie in the recorder's memory, in bytes. It is read as TypeScript and as AssemblyScript.

export const CELLS = 65536;
export const PAGE_SHIFT = 10;
/** 64 MiB. */
export const MAX_MEMORY_BYTES = 67108864;
export const PAGES = MAX_MEMORY_BYTES >> PAGE_SHIFT;
export const BLOCKS = 65536;

/** Two 64-bit hashes of the last run: of its cells, and of its cells with their counts. */
export const HASHES = 0;
/** A byte for each block: its id. */
export const IDS = HASHES + 16;
/** 32 bits for each cell, so that none returns to 0 during a run. */
export const COUNTS = IDS + BLOCKS;
/** 32 bits for each cell that was taken. At the end of a run, each is 256 × cell + count. */
export const ENTRIES = COUNTS + 4 * CELLS;
/** A byte for each page of the target's memory, and 16 bits for each page that was written to. */
export const IS_DIRTY = ENTRIES + 4 * CELLS;
export const DIRTY_PAGES = IS_DIRTY + PAGES;
/** A byte for each block, which stays 1 once the block has been entered. */
export const IS_REACHED = DIRTY_PAGES + 2 * PAGES;
export const MAX_REACHED = 1048576;
export const END = IS_REACHED + MAX_REACHED;
