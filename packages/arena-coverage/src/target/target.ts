import { readFileSync } from "node:fs";
import {
  InputError,
  installedPath,
  messageOf,
  Random,
  type Seed,
  streamWords,
} from "@redoubt/sim-core";
import { RECORDER, RESTORE_GLOBALS, SAVE_GLOBALS } from "./contract.ts";
import {
  BLOCKS,
  CELLS,
  DIRTY_PAGES,
  END,
  ENTRIES,
  HASHES,
  IDS,
  PAGE_SHIFT,
  PAGES,
} from "./recorder-memory.ts";

export const STATUSES = ["ok", "trap", "limit"] as const;
export type Status = (typeof STATUSES)[number];

/** A target's latest run. */
export interface Run {
  readonly status: Status;
  /** How many cells are not 0. A run that is not ok has none. */
  readonly length: number;
  /** For each of those, 256 × its index + its count. */
  readonly entries: Int32Array;
  /** Of its cells, and of its cells with their counts. */
  readonly hashes: BigInt64Array;
}

export interface TargetSettings {
  maxInputBytes: number;
  probeBudget: number;
  idSeed: Seed;
}

interface RecorderExports {
  begin(budget: number): void;
  isOverLimit(): number;
  probe(block: number): void;
  beforeStore(address: number, offset: number, size: number): void;
  takeDirtyPages(): number;
  finish(): number;
}

interface TargetExports {
  memory: WebAssembly.Memory;
  _initialize?(): void;
  input_ptr(): number;
  run(length: number): void;
  [SAVE_GLOBALS](): void;
  [RESTORE_GLOBALS](): void;
}

/** Thrown through the target. It is no `Error`, since a stack trace would take longer than the run. */
const REJECTED = Symbol("rejected");
const MIN_START_BUDGET = 1e8;

let recorderModule: WebAssembly.Module | undefined;

/** The first 255 blocks get distinct ids from 1 on, and the later ones any id. */
function drawIds(seed: Seed, ids: Uint8Array): void {
  const random = new Random(streamWords(seed, 0, "block ids", 1));
  for (let block = 0; block < 255; block++) {
    const other = random.below(block + 1);
    ids[block] = ids[other];
    ids[other] = block + 1;
  }
  for (let block = 255; block < ids.length; block++) ids[block] = random.below(256);
}

/** An instrumented module, running. Every run starts from the same state. */
export class Target implements Run {
  status: Status = "ok";
  length = 0;
  readonly entries: Int32Array;
  readonly hashes: BigInt64Array;
  private readonly recorder: RecorderExports;
  private readonly dirtyPages: Uint16Array;
  private readonly imports: WebAssembly.Imports;
  private exports!: TargetExports;
  private memory!: Uint8Array;
  private inputAt = 0;
  /** The memory before any run, in pages. */
  private readonly pages: Uint8Array[];

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly settings: TargetSettings,
  ) {
    recorderModule ??= new WebAssembly.Module(
      readFileSync(installedPath("dist/targets/recorder.wasm")),
    );
    const memory = new WebAssembly.Memory({ initial: Math.ceil(END / 2 ** 16) });
    const { exports } = new WebAssembly.Instance(recorderModule, { env: { memory } });
    this.recorder = exports as unknown as RecorderExports;
    this.entries = new Int32Array(memory.buffer, ENTRIES, CELLS);
    this.hashes = new BigInt64Array(memory.buffer, HASHES, 2);
    this.dirtyPages = new Uint16Array(memory.buffer, DIRTY_PAGES, PAGES);
    drawIds(settings.idSeed, new Uint8Array(memory.buffer, IDS, BLOCKS));

    const reject = () => {
      throw REJECTED;
    };
    const offered = WebAssembly.Module.imports(module).map(({ module }) => [
      module,
      { probe: exports.probe, reject },
    ]);
    this.imports = { ...Object.fromEntries(offered), [RECORDER]: exports };
    try {
      this.instantiate();
    } catch (error) {
      const cause = this.recorder.isOverLimit() ? "it passes a limit" : messageOf(error);
      throw new InputError(`does not start: ${cause}`);
    }
    const snapshot = this.memory.slice();
    this.pages = Array.from({ length: snapshot.length >> PAGE_SHIFT }, (_, page) =>
      snapshot.subarray(page << PAGE_SHIFT, (page + 1) << PAGE_SHIFT),
    );
  }

  /** Runs the first `length` bytes of `input`. */
  run(input: Uint8Array, length: number): Run {
    const { recorder, memory, inputAt } = this;
    for (let index = 0; index < length; index++) memory[inputAt + index] = input[index];
    recorder.beforeStore(inputAt, 0, length);
    recorder.begin(this.settings.probeBudget);
    this.status = "ok";
    try {
      this.exports.run(length);
    } catch (error) {
      if (error !== REJECTED) this.status = recorder.isOverLimit() ? "limit" : "trap";
    }
    const entries = recorder.finish();
    this.length = this.status === "ok" ? entries : 0;
    this.restore();
    return this;
  }

  private restore(): void {
    const { memory, pages, dirtyPages } = this;
    const count = this.recorder.takeDirtyPages();
    // Growing has detached our view. Memory cannot shrink, so only a new instance is as it was.
    if (memory.length === 0) {
      const [entries, hashes] = [this.entries.slice(0, this.length), this.hashes.slice()];
      this.instantiate();
      this.entries.set(entries);
      this.hashes.set(hashes);
      return;
    }
    for (let index = 0; index < count; index++) {
      const page = dirtyPages[index];
      if (page < pages.length) memory.set(pages[page], page << PAGE_SHIFT);
    }
    this.exports[RESTORE_GLOBALS]();
  }

  private instantiate(): void {
    const { recorder, settings } = this;
    recorder.begin(Math.max(settings.probeBudget, MIN_START_BUDGET));
    const exports = new WebAssembly.Instance(this.module, this.imports)
      .exports as unknown as TargetExports;
    exports._initialize?.();
    this.inputAt = exports.input_ptr();
    this.memory = new Uint8Array(exports.memory.buffer);
    const end = this.inputAt + settings.maxInputBytes;
    if (!(this.inputAt >= 0 && end <= this.memory.length))
      throw new Error(
        `input_ptr() must give the address of ${settings.maxInputBytes} bytes of its memory`,
      );
    this.memory.fill(0, this.inputAt, end);
    exports[SAVE_GLOBALS]();
    this.exports = exports;
    recorder.finish();
    recorder.takeDirtyPages();
  }
}
