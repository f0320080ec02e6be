import { readdirSync, readFileSync, statfsSync } from "node:fs";
import { MAX_PROCESSES } from "../limits.ts";

export interface Usage {
  cpuSeconds: number;
  memoryMb: number;
  processes: number;
}

/** A process and its descendants, parents first, cut short past the limit. Only Linux lists children. */
export function processTree(pid: number): number[] {
  const tree = [pid];
  for (let index = 0; index < tree.length && tree.length <= MAX_PROCESSES; index++) {
    const threads = `/proc/${tree[index]}/task`;
    try {
      for (const thread of readdirSync(threads)) {
        const children = readFileSync(`${threads}/${thread}/children`, "utf8").match(/\d+/g) ?? [];
        tree.push(...children.map(Number));
      }
    } catch {
      // It has ended since it was listed.
    }
  }
  return tree;
}

/** The folders in memory that a confined program may write to. */
export const SCRATCH_FOLDERS = ["/dev/shm", "/tmp"];

/** What the kernel may hold for each. A socket's buffer can be overfilled by one message. */
const KILOBYTES_FOR = { descriptor: 16, thread: 32, file: 1, socket: 512 };

/** `isConfined` says that the process is bubblewrap, whose sandbox holds memory of its own. */
export async function usageOf(pid: number, isConfined = false): Promise<Usage> {
  const tree = processTree(pid);
  const memoryMb = isConfined ? sandboxKilobytes(tree) / 1024 : 0;
  const usage = { cpuSeconds: 0, memoryMb, processes: 0 };
  const read = (each: number) =>
    process.platform === "linux" ? readProc(each, isConfined) : readPortably(each);
  // A process that cannot be read has ended since it was listed.
  for (const result of await Promise.allSettled(tree.map(read))) {
    if (result.status === "rejected") continue;
    usage.cpuSeconds += result.value.cpuSeconds;
    usage.memoryMb += result.value.memoryMb;
    usage.processes++;
  }
  return usage;
}

/** Its files and sockets, which count whether or not any process has them open. */
function sandboxKilobytes([, init, program]: number[]): number {
  // Until the program starts, the first process may still see the machine's folders.
  if (program === undefined) return 0;
  try {
    const sockets = readFileSync(`/proc/${init}/net/sockstat`, "utf8").match(/\d+/)?.[0];
    let kilobytes = Number(sockets) * KILOBYTES_FOR.socket;
    for (const folder of SCRATCH_FOLDERS) {
      const { blocks, bfree, bsize, files, ffree } = statfsSync(`/proc/${init}/root${folder}`);
      kilobytes += ((blocks - bfree) * bsize) / 1024 + (files - ffree) * KILOBYTES_FOR.file;
    }
    return kilobytes;
  } catch {
    // It has ended since it was listed.
    return 0;
  }
}

/** A first thread that has ended shows no memory, though the others go on using it. */
function statusOf(pid: number): string {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  if (/^VmRSS:/m.test(status)) return status;
  return readFileSync(`/proc/${readdirSync(`/proc/${pid}/task`).at(-1)}/status`, "utf8");
}

/** The unit of times in /proc. */
const TICKS_PER_SECOND = 100;

/** Unlike pidusage, this counts the time of children that have ended, so forking hides nothing. */
async function readProc(pid: number, isConfined: boolean): Promise<Omit<Usage, "processes">> {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  // utime, stime, cutime and cstime, counted from the end of the program's name. See proc(5).
  const times = stat.slice(stat.lastIndexOf(")")).split(" ").slice(12, 16);
  const status = statusOf(pid);
  const field = (name: string) => Number(status.match(`\n${name}:\\s*(\\d+)`)?.[1] ?? 0);
  const kilobytes =
    ["VmRSS", "VmSwap", "VmPTE", "HugetlbPages"].reduce((sum, name) => sum + field(name), 0) +
    field("FDSize") * KILOBYTES_FOR.descriptor +
    field("Threads") * KILOBYTES_FOR.thread -
    // Counted already, as the sandbox's files.
    (isConfined ? field("RssShmem") : 0);
  return {
    cpuSeconds: times.reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND,
    memoryMb: kilobytes / 1024,
  };
}

async function readPortably(pid: number): Promise<Omit<Usage, "processes">> {
  const { default: pidusage } = await import("pidusage");
  const { ctime, memory } = await pidusage(pid);
  return { cpuSeconds: ctime / 1000, memoryMb: memory / 2 ** 20 };
}
