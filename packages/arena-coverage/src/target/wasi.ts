// WASI preview 1, as a machine of the target's own: each run has the same clock, the same random
// bytes and the same files, and reaches nothing real.

import { Random, streamWords } from "@redoubt/sim-core";

export const WASI = "wasi_snapshot_preview1";

/** What WASI needs of the running target. */
export interface Process {
  /** A stretch of its memory. It traps if that is not all there. */
  bytes(address: number, size: number, isWritten?: boolean): Uint8Array;
  exit(): never;
  passMemoryLimit(): never;
}

const ERRNO = { success: 0, badf: 8, exist: 20, inval: 28, noent: 44, nosys: 52, spipe: 70 };
const FILE_TYPE = { device: 2, folder: 3, file: 4 };
const OPEN = { create: 1, exclusive: 4, truncate: 8 };
const APPEND = 1;
const ALL_RIGHTS = 2n ** 29n - 1n;
/** After the three standard streams. */
const ROOT = 3;
const MAX_FILE_BYTES = 16 * 2 ** 20;
/** The start of 2020, in nanoseconds. Each look at the clock moves it on by a millisecond. */
const EPOCH = 1_577_836_800n * 10n ** 9n;
const CLOCK_STEP = 10n ** 6n;

interface File {
  kind: "file" | "null" | "random" | "root";
  contents: Uint8Array;
  size: number;
}

interface Descriptor {
  file: File;
  position: number;
  flags: number;
}

/** Plain data, so that it can be cloned. */
interface Machine {
  now: bigint;
  randomReads: number;
  fileBytes: number;
  /** By path from the root. There are no folders, so any path can be created. */
  files: Map<string, File>;
  descriptors: Descriptor[];
}

const fileOf = (kind: File["kind"]): File => ({ kind, contents: new Uint8Array(0), size: 0 });
const typeOf = ({ kind }: File) =>
  ({ file: FILE_TYPE.file, root: FILE_TYPE.folder })[kind as string] ?? FILE_TYPE.device;

function newMachine(): Machine {
  const [nothing, random, root] = [fileOf("null"), fileOf("random"), fileOf("root")];
  return {
    now: EPOCH,
    randomReads: 0,
    fileBytes: 0,
    files: new Map(
      Object.entries({ "dev/null": nothing, "dev/random": random, "dev/urandom": random }),
    ),
    descriptors: [nothing, nothing, nothing, root].map((file) => ({ file, position: 0, flags: 0 })),
  };
}

export function createWasi({ bytes, exit, passMemoryLimit }: Process) {
  let start = newMachine();
  // Copied only when a run changes it, which printing does not.
  let machine = start;
  const changing = () => {
    if (machine === start) machine = structuredClone(start);
    return machine;
  };

  const view = (address: number, size: number, isWritten = false) => {
    const { buffer, byteOffset } = bytes(address, size, isWritten);
    return new DataView(buffer, byteOffset, size);
  };
  const readWord = (address: number) => view(address, 4).getUint32(0, true);
  const writeWord = (address: number, value: number) =>
    view(address, 4, true).setUint32(0, value, true);
  const writeLongs = (address: number, ...values: (number | bigint)[]) => {
    const longs = view(address, 8 * values.length, true);
    for (const [index, value] of values.entries())
      longs.setBigUint64(8 * index, BigInt(value), true);
  };
  const pathAt = (address: number, size: number) =>
    Buffer.from(bytes(address, size)).toString("latin1");

  function fillAtRandom(into: Uint8Array): void {
    const random = new Random(streamWords(0, changing().randomReads++, "wasi", 1));
    for (let index = 0; index < into.length; index++) into[index] = random.below(256);
  }

  function read(descriptor: Descriptor, into: Uint8Array): number {
    const { file, position } = descriptor;
    if (file.kind === "random") {
      fillAtRandom(into);
      return into.length;
    }
    const part = file.contents.subarray(position, Math.min(file.size, position + into.length));
    into.set(part);
    descriptor.position += part.length;
    return part.length;
  }

  function write(descriptor: Descriptor, data: Uint8Array): number {
    const { file, flags } = descriptor;
    if (file.kind !== "file") return data.length;
    const position = flags & APPEND ? file.size : descriptor.position;
    const end = position + data.length;
    if (end > file.contents.length) {
      machine.fileBytes += 2 * end - file.contents.length;
      if (machine.fileBytes > 2 * MAX_FILE_BYTES) passMemoryLimit();
      file.contents = Buffer.concat([file.contents], 2 * end);
    }
    file.contents.set(data, position);
    file.size = Math.max(file.size, end);
    descriptor.position = end;
    return data.length;
  }

  /** A call whose first argument is a descriptor. */
  const onDescriptor =
    <Rest extends unknown[]>(call: (descriptor: Descriptor, ...rest: Rest) => unknown) =>
    (fd: number, ...rest: Rest) => {
      if (machine.descriptors[fd]?.file.kind === "file") changing();
      return machine.descriptors[fd] ? call(machine.descriptors[fd], ...rest) : ERRNO.badf;
    };

  const transfer = (move: typeof read) =>
    onDescriptor((descriptor, vectors: number, count: number, result: number) => {
      let total = 0;
      for (let at = vectors; at < vectors + 8 * count; at += 8)
        total += move(descriptor, bytes(readWord(at), readWord(at + 4), move === read));
      writeWord(result, total);
    });

  const seek = onDescriptor((descriptor, offset: bigint, whence: number, result: number) => {
    const position = [0, descriptor.position, descriptor.file.size][whence] + Number(offset);
    if (descriptor.file.kind !== "file") return ERRNO.spipe;
    if (!(position >= 0)) return ERRNO.inval;
    descriptor.position = position;
    return writeLongs(result, position);
  });

  const stat = (file: File | undefined, result: number) =>
    file ? writeLongs(result, 0, 0, typeOf(file), 1, file.size, EPOCH, EPOCH, EPOCH) : ERRNO.noent;

  const none = (count: number, size: number) => {
    for (const address of [count, size]) writeWord(address, 0);
  };
  const succeed = () => {};

  /** Each returns an error's number, or nothing. */
  const calls = {
    args_sizes_get: none,
    args_get: succeed,
    environ_sizes_get: none,
    environ_get: succeed,
    sched_yield: succeed,
    proc_exit: exit,
    random_get: (address: number, size: number) => fillAtRandom(bytes(address, size, true)),
    clock_res_get: (_: number, result: number) => writeLongs(result, CLOCK_STEP),
    clock_time_get(clock: number, _: bigint, result: number) {
      changing().now += CLOCK_STEP;
      writeLongs(result, clock === 0 ? machine.now : machine.now - EPOCH);
    },
    // Whatever is waited for happens at once.
    poll_oneoff(subscriptions: number, events: number, count: number, result: number) {
      for (let index = 0; index < count; index++) {
        const wish = view(subscriptions + 48 * index, 48);
        const type = wish.getUint8(8);
        const isSleep = type === 0 && wish.getUint16(40, true) === 0;
        if (isSleep) changing().now += wish.getBigUint64(24, true);
        writeLongs(events + 32 * index, wish.getBigUint64(0, true), type << 16, 0, 0);
      }
      writeWord(result, count);
    },
    fd_prestat_get: (fd: number, result: number) =>
      fd === ROOT ? writeLongs(result, 2 ** 32) : ERRNO.badf,
    fd_prestat_dir_name: (_: number, name: number) => bytes(name, 1, true).set(Buffer.from("/")),
    fd_fdstat_get: onDescriptor(({ file, flags }, result: number) =>
      writeLongs(result, typeOf(file) | (flags << 16), ALL_RIGHTS, ALL_RIGHTS),
    ),
    fd_fdstat_set_flags: onDescriptor((descriptor, flags: number) => {
      if (descriptor.file.kind === "file") descriptor.flags = flags;
    }),
    fd_filestat_get: onDescriptor(({ file }, result: number) => stat(file, result)),
    fd_sync: onDescriptor(succeed),
    fd_read: transfer(read),
    fd_write: transfer(write),
    fd_seek: seek,
    fd_tell: (fd: number, result: number) => seek(fd, 0n, 1, result),
    fd_close(fd: number) {
      if (!machine.descriptors[fd]) return ERRNO.badf;
      delete changing().descriptors[fd];
      return ERRNO.success;
    },
    path_open(...[, , path, size, how, , , flags, result]: number[]) {
      const { files, descriptors } = changing();
      const name = pathAt(path, size);
      if (files.has(name) ? how & OPEN.exclusive : !(how & OPEN.create))
        return files.has(name) ? ERRNO.exist : ERRNO.noent;
      const file = files.getOrInsert(name, fileOf("file"));
      if (how & OPEN.truncate) {
        file.contents.fill(0, 0, file.size);
        file.size = 0;
      }
      return writeWord(result, descriptors.push({ file, position: 0, flags }) - 1);
    },
    path_filestat_get: (...[, , path, size, result]: number[]) =>
      stat(machine.files.get(pathAt(path, size)), result),
    path_unlink_file: (_: number, path: number, size: number) =>
      changing().files.delete(pathAt(path, size)) ? ERRNO.success : ERRNO.noent,
  };

  return {
    /** The function with that name. WebAssembly takes a result of undefined as 0, which is success. */
    serve: (name: string): unknown =>
      Object.hasOwn(calls, name) ? calls[name as keyof typeof calls] : () => ERRNO.nosys,
    /** Makes the present state the one that `restore` returns to. */
    save() {
      start = machine;
    },
    restore() {
      machine = start;
    },
  };
}
