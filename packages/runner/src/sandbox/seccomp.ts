// The system calls by which a program could hold memory that we cannot see, or reach another defender.
import { constants } from "node:os";
import { InputError } from "@redoubt/sim-core";

/** Each call's number on x86-64 and, if it has one, on ARM64. */
type Calls = Record<string, [x64: number, arm64?: number]>;
type Instruction = [code: number, ifTrue: number, ifFalse: number, operand: number];
type Program = Instruction[];

const ARCHITECTURES = [
  { name: "x64", audit: 0xc000003e },
  { name: "arm64", audit: 0xc00000b7 },
];
/** Later calls are unknown to us, and x32's numbers lie above it too. */
const LAST_CALL = 462;

// Classic BPF, on `struct seccomp_data`. See seccomp(2).
const [NUMBER, ARCHITECTURE] = [0, 4];
const [EQUALS, EXCEEDS, HAS_BITS] = [0x15, 0x25, 0x45];
const load = (offset: number): Program => [[0x20, 0, 0, offset]];
/** Its low half, which is all that the kernel reads of those that we test. */
const argument = (index: number) => load(16 + 8 * index);
const when = (test: number, operand: number, ...then: Program[]): Program => [
  [test, 0, then.flat().length, operand],
  ...then.flat(),
];
const whenAmong = (values: number[], then: Program) =>
  values.flatMap((value) => when(EQUALS, value, then));
const ALLOW: Program = [[0x06, 0, 0, 0x7fff0000]];
const returning = (errno: number): Program => [[0x06, 0, 0, 0x50000 | errno]];
const fail = (name: keyof typeof constants.errno) => returning(constants.errno[name]);
/** Success, with nothing done: for calls that ordinary programs make in passing. */
const IGNORE = returning(0);
/** As on a kernel without the call, which libraries are ready for. */
const ABSENT = fail("ENOSYS");

const [CLONE_NEWUSER, MAP_SHARED, MAP_ANONYMOUS] = [0x10000000, 0x1, 0x20];
const [AF_UNIX, SOL_SOCKET, SO_SNDBUF] = [1, 1, 7];
/** F_SETLK and F_SETLKW, and their F_OFD forms. */
const LOCKING = [6, 7, 37, 38];
/** The commands of `fcntl` that leave no mark on a file, and enlarge no pipe. */
const HARMLESS = [0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 15, 16, 36, 1027, 1030, 1032];

// biome-ignore format: a table
const rules = (isRoot: boolean): [Calls, ...Program[]][] => [
  // Memory that belongs to no process.
  [{ memfd_create: [319, 279], memfd_secret: [447, 447], io_setup: [206, 0] }, ABSENT],
  [{ shmget: [29, 194], msgget: [68, 186], semget: [64, 190], mq_open: [240, 180] }, ABSENT],
  [{ bpf: [321, 280], perf_event_open: [298, 241], userfaultfd: [323, 282] }, ABSENT],
  [{ mmap: [9, 222] }, argument(3), when(HAS_BITS, MAP_ANONYMOUS, when(HAS_BITS, MAP_SHARED, fail("EPERM"))), ALLOW],
  // A pipe or a socket then holds only its own buffer, of the usual size.
  [{ vmsplice: [278, 75], splice: [275, 76], sendfile: [40, 71] }, fail("EINVAL")],
  [{ socket: [41, 198], socketpair: [53, 199] }, argument(0), when(EQUALS, AF_UNIX, ALLOW), fail("EAFNOSUPPORT")],
  [{ setsockopt: [54, 208] }, argument(1), when(EQUALS, SOL_SOCKET, argument(2), when(EQUALS, SO_SNDBUF, IGNORE)), ALLOW],
  // In a user namespace of its own, it could mount more.
  [{ clone: [56, 220], unshare: [272, 97] }, argument(0), when(HAS_BITS, CLONE_NEWUSER, fail("EPERM")), ALLOW],
  // A filter cannot see what these are asked to do.
  [{ clone3: [435, 435], io_uring_setup: [425, 425] }, ABSENT],
  // What the kernel keeps for a file or a user, whichever sandbox it came from.
  [{ flock: [73, 32] }, IGNORE],
  [{ fcntl: [72, 25] }, argument(1), whenAmong(LOCKING, IGNORE), whenAmong(HARMLESS, ALLOW), fail("EINVAL")],
  [{ inotify_init: [253], inotify_init1: [294, 26], fanotify_init: [300, 262] }, ABSENT],
  [{ add_key: [248, 217], request_key: [249, 218], keyctl: [250, 219] }, ABSENT],
  // The devices in /dev are the machine's own. Anyone may touch them, and root owns them.
  [{ utime: [132], utimes: [235], futimesat: [261], utimensat: [280, 88] }, IGNORE],
  [{ chown: [92], lchown: [94], fchown: [93, 55], fchownat: [260, 54] }, IGNORE],
  [{ chmod: [90], fchmod: [91, 52], fchmodat: [268, 53], fchmodat2: [452, 452] }, isRoot ? IGNORE : ALLOW],
  [{ setxattr: [188, 5], lsetxattr: [189, 6], fsetxattr: [190, 7] }, fail("ENOTSUP")],
  [{ removexattr: [197, 14], lremovexattr: [198, 15], fremovexattr: [199, 16] }, fail("ENOTSUP")],
];

/** The filter for this machine, as bubblewrap's `--seccomp` reads it. */
export function seccompFilter(): Buffer {
  const column = ARCHITECTURES.findIndex(({ name }) => name === process.arch);
  if (column < 0) {
    throw new InputError(
      `a command bundle can be confined only on x86-64 and ARM64, not on ${process.arch}; evaluate --trust runs it with your own rights`,
    );
  }
  const byCall = rules(process.geteuid?.() === 0).flatMap(([calls, ...verdict]) =>
    Object.values(calls).flatMap(({ [column]: number }) =>
      number === undefined ? [] : when(EQUALS, number, ...verdict),
    ),
  );
  const program = [
    load(ARCHITECTURE),
    [[EQUALS, 1, 0, ARCHITECTURES[column].audit]],
    ABSENT,
    load(NUMBER),
    when(EXCEEDS, LAST_CALL, ABSENT),
    byCall,
    ALLOW,
  ].flat();
  const words = program.flatMap(([code, ifTrue, ifFalse, operand]) => [
    code | (ifTrue << 16) | (ifFalse << 24),
    operand,
  ]);
  return Buffer.from(Uint32Array.from(words).buffer);
}
