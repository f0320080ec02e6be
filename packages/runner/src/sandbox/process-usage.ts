import { readdirSync, readFileSync } from "node:fs";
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

export async function usageOf(pid: number): Promise<Usage> {
  const usage = { cpuSeconds: 0, memoryMb: 0, processes: 0 };
  const read = process.platform === "linux" ? readProc : readPortably;
  // A process that cannot be read has ended since it was listed.
  for (const result of await Promise.allSettled(processTree(pid).map(read))) {
    if (result.status === "rejected") continue;
    usage.cpuSeconds += result.value.cpuSeconds;
    usage.memoryMb += result.value.memoryMb;
    usage.processes++;
  }
  return usage;
}

/** The unit of times in /proc. */
const TICKS_PER_SECOND = 100;

/** Unlike pidusage, this counts the time of children that have ended, so forking hides nothing. */
async function readProc(pid: number): Promise<Omit<Usage, "processes">> {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  // utime, stime, cutime and cstime, counted from the end of the program's name. See proc(5).
  const times = stat.slice(stat.lastIndexOf(")")).split(" ").slice(12, 16);
  const kilobytes = readFileSync(`/proc/${pid}/status`, "utf8").match(/^VmRSS:\s*(\d+)/m)?.[1] ?? 0;
  return {
    cpuSeconds: times.reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND,
    memoryMb: Number(kilobytes) / 1024,
  };
}

async function readPortably(pid: number): Promise<Omit<Usage, "processes">> {
  const { default: pidusage } = await import("pidusage");
  const { ctime, memory } = await pidusage(pid);
  return { cpuSeconds: ctime / 1000, memoryMb: memory / 2 ** 20 };
}
