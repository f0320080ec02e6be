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
export interface Execution {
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
export class Target implements Execution {
  status: Status = "ok";
  length = 0;
  readonly entries: Int32Array;
  readonly hashes: BigInt64Array;
  private readonly recorder: RecorderExports;
  private readonly dirtyPages: Uint16Array;
  private readonly exports: TargetExports;
  private memory: Uint8Array;
  private readonly inputAt: number;
  /** The memory before any run, in pages. */
  private readonly pages: Uint8Array[];

  constructor(
    module: WebAssembly.Module,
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
    const imports = { ...Object.fromEntries(offered), [RECORDER]: exports };
    try {
      this.recorder.begin(Math.max(settings.probeBudget, MIN_START_BUDGET));
      this.exports = new WebAssembly.Instance(module, imports).exports as unknown as TargetExports;
      this.exports._initialize?.();
      this.inputAt = this.exports.input_ptr();
    } catch (error) {
      const cause = this.recorder.isOverLimit() ? "it passes a limit" : messageOf(error);
      throw new InputError(`does not start: ${cause}`);
    }

    this.memory = new Uint8Array(this.exports.memory.buffer);
    const end = this.inputAt + settings.maxInputBytes;
    if (!(this.inputAt >= 0 && end <= this.memory.length))
      throw new InputError(
        `input_ptr() must give the address of ${settings.maxInputBytes} bytes of its memory`,
      );
    this.memory.fill(0, this.inputAt, end);
    this.exports[SAVE_GLOBALS]();
    this.recorder.finish();
    this.recorder.takeDirtyPages();
    const snapshot = this.memory.slice();
    this.pages = Array.from({ length: snapshot.length >> PAGE_SHIFT }, (_, page) =>
      snapshot.subarray(page << PAGE_SHIFT, (page + 1) << PAGE_SHIFT),
    );
  }

  /** Runs the first `length` bytes of `input`. */
  run(input: Uint8Array, length: number): Execution {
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
    // Growing detaches the view.
    if (this.memory.length === 0) this.memory = new Uint8Array(this.exports.memory.buffer);
    const { memory, pages, dirtyPages } = this;
    for (let index = this.recorder.takeDirtyPages() - 1; index >= 0; index--) {
      const page = dirtyPages[index];
      if (page < pages.length) memory.set(pages[page], page << PAGE_SHIFT);
      else memory.fill(0, page << PAGE_SHIFT, (page + 1) << PAGE_SHIFT);
    }
    this.exports[RESTORE_GLOBALS]();
  }
}
