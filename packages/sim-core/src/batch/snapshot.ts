import type { Batch, Memory, Values } from "../contract/batch.ts";
import { InputError } from "../input/errors.ts";
import { Random } from "../random/random.ts";
import { type Seed, streamWords } from "../random/seeds.ts";

/** A batch at one moment. Plain data, for `structuredClone`, `postMessage` and `v8.serialize`. */
export interface Snapshot {
  readonly game: string;
  /** Every object in turn: its class, its length and its contents. */
  readonly items: readonly unknown[];
  /** The contents of the typed arrays among them, end to end. */
  readonly bytes: Uint8Array;
}

type Class = new (...args: never[]) => object;
type Fields = Record<string, unknown>;

const BUILT_IN_CLASSES: Class[] = [
  ...[Object, Array, Map, Set, Random],
  ...[Uint8Array, Int8Array, Uint16Array, Int16Array, Uint32Array, Int32Array],
  ...[Float32Array, Float64Array],
];

/** What comes before each text, hole or object. Any other value stands for itself. */
enum Tag {
  Text = "t",
  Hole = "h",
  Known = "k",
  Seen = "s",
  New = "n",
}

const HOLE = Symbol("a hole in an array");

/** Saves and restores one batch's memory. Its parts are filled in place, and what they hold is built anew. */
class Copier {
  private readonly classes: Class[];
  private readonly kinds: Map<string, number>;
  /** The parts and the constants, which a snapshot names by their place here. */
  private readonly known: object[];
  private readonly places: Map<object, number>;

  constructor(readonly memory: Memory) {
    this.classes = [...BUILT_IN_CLASSES, ...(memory.classes ?? [])];
    this.kinds = new Map(this.classes.map(({ name }, kind) => [name, kind]));
    const constants = new Set(memory.constants);
    for (const constant of constants) {
      if (constant.constructor.name !== "Object" && !Array.isArray(constant)) continue;
      for (const value of Object.values(constant)) if (isObject(value)) constants.add(value);
    }
    this.known = [...new Set(memory.parts).union(constants)];
    this.places = new Map(this.known.map((each, place) => [each, place]));
  }

  save(): Snapshot {
    const { kinds, places } = this;
    const items: unknown[] = [];
    const arrays: Uint8Array[] = [];
    const seen = new Map<object, number>();

    function write(value: unknown): void {
      if (typeof value === "string") items.push(Tag.Text, value);
      else if (!isObject(value)) items.push(value);
      else if (places.has(value)) items.push(Tag.Known, places.get(value));
      else if (seen.has(value)) items.push(Tag.Seen, seen.get(value));
      else writeNew(value);
    }

    function writeNew(object: object): void {
      // By name, since an array may come from another realm.
      const kind = kinds.get(object.constructor.name);
      if (kind === undefined)
        throw new Error(`a ${object.constructor.name} is not among the memory's classes`);
      seen.set(object, seen.size);
      items.push(Tag.New, kind);
      writeContents(object);
    }

    function writeContents(object: object): void {
      if (ArrayBuffer.isView(object)) {
        items.push((object as Values).length);
        arrays.push(new Uint8Array(object.buffer, object.byteOffset, object.byteLength));
      } else if (Array.isArray(object)) {
        items.push(object.length);
        for (let index = 0; index < object.length; index++) {
          if (index in object) write(object[index]);
          else items.push(Tag.Hole);
        }
      } else if (object instanceof Set || object instanceof Map) {
        items.push(object.size);
        object.forEach((value: unknown, key: unknown) => {
          write(value);
          if (object instanceof Map) write(key);
        });
      } else {
        const keys = Object.keys(object).filter((key) => !isClosure(object, key));
        items.push(keys.length);
        for (const key of keys) {
          items.push(key);
          write((object as Fields)[key]);
        }
      }
    }

    /** A part's own functions stay as they are. */
    const isClosure = (object: object, key: string) =>
      typeof (object as Fields)[key] === "function" && places.has(object);

    for (const part of this.memory.parts) writeContents(part);
    const bytes = new Uint8Array(arrays.reduce((sum, { length }) => sum + length, 0));
    let end = 0;
    for (const array of arrays) {
      bytes.set(array, end);
      end += array.length;
    }
    return { game: this.memory.game ?? "", items, bytes };
  }

  /** Returns the random streams that it has built. */
  restore({ items, bytes }: Snapshot): Random[] {
    const { classes, known } = this;
    const seen: object[] = [];
    let at = 0;
    let byte = 0;

    function read(): unknown {
      const item = items[at++];
      if (typeof item !== "string") return item;
      if (item === Tag.Hole) return HOLE;
      if (item === Tag.Text) return items[at++];
      const index = items[at++] as number;
      if (item === Tag.Known) return known[index];
      if (item === Tag.Seen) return seen[index];
      const object = create(classes[index], items[at] as number);
      seen.push(object);
      readContents(object);
      return object;
    }

    function readContents(object: object): void {
      const length = items[at++] as number;
      if (ArrayBuffer.isView(object)) {
        const { buffer, byteOffset, byteLength } = object;
        new Uint8Array(buffer, byteOffset, byteLength).set(bytes.subarray(byte, byte + byteLength));
        byte += byteLength;
      } else if (Array.isArray(object)) {
        for (let index = 0; index < length; index++) {
          const value = read();
          if (value === HOLE) delete object[index];
          else object[index] = value;
        }
        object.length = length;
      } else if (object instanceof Set || object instanceof Map) {
        object.clear();
        for (let index = 0; index < length; index++) {
          const value = read();
          if (object instanceof Map) object.set(read(), value);
          else object.add(value);
        }
      } else {
        for (let index = 0; index < length; index++)
          (object as Fields)[items[at++] as string] = read();
      }
    }

    for (const part of this.memory.parts) readContents(part);
    return seen.filter((object) => object instanceof Random);
  }
}

const isObject = (value: unknown): value is object =>
  typeof value === "function" || (typeof value === "object" && value !== null);

function create(kind: Class, length: number): object {
  if ("BYTES_PER_ELEMENT" in kind) return new kind(length as never);
  const isCollection = ([Array, Map, Set] as Class[]).includes(kind);
  return isCollection ? new kind() : Object.create(kind.prototype);
}

const copiers = new WeakMap<Batch["memory"], Copier>();
const copierOf = ({ memory }: Pick<Batch, "memory">) =>
  copiers.getOrInsertComputed(memory, () => new Copier(memory()));

/** Every slot of the batch, as it is now. */
export function saveBatch(batch: Pick<Batch, "memory">): Snapshot {
  return copierOf(batch).save();
}

/**
 * Puts this batch, or another that was made alike, back as the snapshot has it. With a `seed` it is a
 * fork: all that has happened stays, and all that is still to be drawn comes from that seed.
 */
export function restoreBatch(
  batch: Pick<Batch, "memory">,
  snapshot: Snapshot,
  { seed }: { seed?: Seed } = {},
): void {
  const copier = copierOf(batch);
  if (snapshot?.game !== (copier.memory.game ?? "")) {
    throw new InputError(
      "the snapshot is of another scenario, opponent, size, set of wrappers or release",
    );
  }
  const streams = copier.restore(snapshot);
  if (seed !== undefined) {
    const words = streamWords(seed, 0, "fork", streams.length);
    for (const [index, stream] of streams.entries()) stream.restart(words, index);
  }
  copier.memory.resume?.(seed);
}

/** The memory of a whole that is made of these. */
export function joinMemories(memories: readonly Memory[]): Memory {
  return {
    parts: memories.flatMap(({ parts }) => parts),
    constants: memories.flatMap(({ constants = [] }) => constants),
    classes: [...new Set(memories.flatMap(({ classes = [] }) => classes))],
    resume(forkSeed) {
      for (const memory of memories) memory.resume?.(forkSeed);
    },
  };
}

/** The `memory` of a batch that cannot be saved. */
export const refuseSnapshots = (reason: string) => (): never => {
  throw new InputError(`this environment cannot be saved or copied: ${reason}`);
};
