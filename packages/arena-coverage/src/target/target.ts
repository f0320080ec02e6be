import { readFileSync } from "node:fs";
import {
  InputError,
  installedPath,
  messageOf,
  Random,
  type Seed,
  streamWords,
} from "@redoubt/sim-core";
import {
  type Constant,
  isC,
  NOTES,
  type Notes,
  type ProbedFunction,
  RECORDER,
  RESTORE_GLOBALS,
  SAVE_GLOBALS,
  TOUCH,
} from "./contract.ts";
import { type Fault, faultOfTrap, reportedFault } from "./fault.ts";
import {
  BLOCKS,
  CELLS,
  DIRTY_PAGES,
  END,
  ENTRIES,
  HASHES,
  IDS,
  IS_REACHED,
  MAX_REACHED,
  PAGE_SHIFT,
  PAGES,
} from "./recorder-memory.ts";
import { createWasi, WASI } from "./wasi.ts";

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
  /** Null if it is ok. */
  readonly fault: Fault | null;
}

export interface FunctionCoverage {
  name: string;
  blocks: number;
  /** How many of its blocks were entered. */
  reached: number;
}

export interface TargetSettings {
  maxInputBytes: number;
  probeBudget: number;
  idSeed: Seed;
}

interface RecorderExports {
  begin(budget: number): void;
  isOverLimit(): number;
  isOverMemory(): number;
  passMemoryLimit(): never;
  charge(size: number): void;
  probe(block: number): void;
  blocksReached(): number;
  forgetBlocks(): void;
  beforeStore(address: number, offset: number, size: number): void;
  takeDirtyPages(): number;
  finish(): number;
}

interface TargetExports {
  memory: WebAssembly.Memory;
  _initialize?(): void;
  input_ptr(): number;
  run(length: number): void;
  [TOUCH](address: number, size: number, isWritten: number): void;
  [SAVE_GLOBALS](): void;
  [RESTORE_GLOBALS](): void;
}

/** Thrown through the target. It is no `Error`, since a stack trace would take longer than the run. */
const REJECTED = Symbol("rejected");
const MIN_START_BUDGET = 1e8;
const MAX_CONSTANT_BYTES = 64;
/** A call out of the target counts as much as work on this many bytes. */
const CALL_BYTES = 4096;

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
  readonly functions: readonly ProbedFunction[];
  /** The distinct byte strings that its code compares with. */
  readonly constants: number[][];
  private readonly functionNames: Set<string>;
  private readonly isReached: Uint8Array;
  /** What ended the last run. Few callers want its fault, and reading a stack is slow. */
  private ending: Fault | Error | null = null;
  /** C has less stack here than on a real machine, so running out of it proves no fault. */
  private readonly isStackALimit: boolean;
  private readonly wasi: ReturnType<typeof createWasi>;
  private readonly recorder: RecorderExports;
  private readonly dirtyPages: Uint16Array;
  private readonly exports: TargetExports;
  private view = new Uint8Array(0);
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
    this.isReached = new Uint8Array(memory.buffer, IS_REACHED, MAX_REACHED);
    const section = WebAssembly.Module.customSections(module, NOTES).at(-1);
    const notes: Notes = JSON.parse(new TextDecoder().decode(section));
    this.functions = notes.functions;
    this.functionNames = new Set(this.functions.map(({ name }) => name));
    this.isStackALimit = isC(module);
    drawIds(settings.idSeed, new Uint8Array(memory.buffer, IDS, BLOCKS));

    const reject = () => {
      throw REJECTED;
    };
    const fault = (address: number) => {
      throw reportedFault(String.fromCharCode(...this.read({ address })));
    };
    this.wasi = createWasi({
      bytes: (address, size, isWritten) => this.lend(address >>> 0, size >>> 0, isWritten),
      exit: reject,
      passMemoryLimit: this.recorder.passMemoryLimit,
    });
    const imports = Object.create(null);
    const own: Record<string, unknown> = { probe: exports.probe, reject, fault };
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      imports[from] ??= Object.create(null);
      imports[from][name] = from === WASI ? this.wasi.serve(name) : own[name];
    }
    imports[RECORDER] = exports;
    try {
      this.recorder.begin(Math.max(settings.probeBudget, MIN_START_BUDGET));
      this.exports = new WebAssembly.Instance(module, imports).exports as unknown as TargetExports;
      this.exports._initialize?.();
      this.inputAt = this.exports.input_ptr();
    } catch (error) {
      const cause = this.recorder.isOverLimit()
        ? "it passes a limit"
        : error === REJECTED
          ? "it exits"
          : messageOf(error);
      throw new InputError(`does not start: ${cause}`);
    }

    const end = this.inputAt + settings.maxInputBytes;
    if (!(this.inputAt >= 0 && end <= this.memory.length))
      throw new InputError(
        `input_ptr() must give the address of ${settings.maxInputBytes} bytes of its memory`,
      );
    this.memory.fill(0, this.inputAt, end);
    this.exports[SAVE_GLOBALS]();
    this.wasi.save();
    const constants = notes.constants.map((constant) => this.read(constant));
    this.constants = [...new Map(constants.map((bytes) => [bytes.join(), bytes])).values()].filter(
      ({ length }) => length > 0,
    );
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
    this.ending = null;
    try {
      this.exports.run(length);
    } catch (error) {
      if (error !== REJECTED) this.endBy(error as Error);
    }
    const entries = recorder.finish();
    this.length = this.status === "ok" ? entries : 0;
    this.restore();
    return this;
  }

  get fault(): Fault | null {
    if (this.ending instanceof Error) this.ending = faultOfTrap(this.ending, this.functionNames);
    return this.ending;
  }

  /** How many blocks have been entered since `forgetBlocks`. */
  get blocksReached(): number {
    return this.recorder.blocksReached();
  }

  forgetBlocks(): void {
    this.recorder.forgetBlocks();
  }

  /** What these inputs reach of each probed function, whether or not their runs end well. The least reached come first. */
  survey(inputs: Iterable<Uint8Array>): FunctionCoverage[] {
    this.forgetBlocks();
    for (const input of inputs) this.run(input, input.length);
    return this.functions
      .map(({ name, first, blocks }) => ({
        name,
        blocks,
        reached: this.isReached.subarray(first, first + blocks).reduce((sum, bit) => sum + bit, 0),
      }))
      .sort((a, b) => a.reached / a.blocks - b.reached / b.blocks || b.blocks - a.blocks);
  }

  private endBy(error: Error): void {
    let limit: string | undefined;
    if (this.recorder.isOverMemory()) limit = "out-of-memory";
    else if (this.recorder.isOverLimit()) limit = "timeout";
    else if (this.isStackALimit && error instanceof RangeError) limit = "deep-recursion";
    this.status = limit ? "limit" : "trap";
    this.ending = limit ? { kind: limit } : error;
  }

  private get memory(): Uint8Array {
    // Growing detaches the view.
    if (this.view.length === 0) this.view = new Uint8Array(this.exports.memory.buffer);
    return this.view;
  }

  private read(constant: Constant): number[] {
    if ("bytes" in constant) return constant.bytes;
    const { address, size } = constant;
    const bytes = [...this.memory.subarray(address, address + MAX_CONSTANT_BYTES), 0];
    return bytes.slice(0, size ?? bytes.indexOf(0));
  }

  /** A stretch of the memory for WASI, which is checked and restored as the target's own accesses are. */
  private lend(address: number, size: number, isWritten = false): Uint8Array {
    this.exports[TOUCH](address, size, +isWritten);
    this.recorder.charge(size + CALL_BYTES);
    if (isWritten) this.recorder.beforeStore(address, 0, size);
    return this.memory.subarray(address, address + size);
  }

  private restore(): void {
    const { memory, pages, dirtyPages } = this;
    for (let index = this.recorder.takeDirtyPages() - 1; index >= 0; index--) {
      const page = dirtyPages[index];
      if (page < pages.length) memory.set(pages[page], page << PAGE_SHIFT);
      else memory.fill(0, page << PAGE_SHIFT, (page + 1) << PAGE_SHIFT);
    }
    this.exports[RESTORE_GLOBALS]();
    this.wasi.restore();
  }
}
