// An episode as plain JSON, and in words. Browsers load this file too.

import type { Fault } from "./target/fault.ts";
import type { FunctionCoverage, Status } from "./target/target.ts";

/** A run that took a new transition, or the first with a distinct crash. */
export interface Find {
  run: number;
  status: Status;
  fault?: Fault;
  /** In hexadecimal. */
  input: string;
  reward: number;
  /** The transitions that were new, and how many the episode then had. */
  cells: number[];
  transitions: number;
}

export interface Recording {
  runs: number;
  crashes: number;
  finds: Find[];
  /** What the finds reach. */
  functions: FunctionCoverage[];
}

export const showFault = (fault: Fault) =>
  fault.function === undefined ? fault.kind : `${fault.kind} in ${fault.function}`;

export function showFunctions(functions: readonly FunctionCoverage[]): string {
  const sum = (key: "blocks" | "reached") => functions.reduce((all, each) => all + each[key], 0);
  const entered = functions.filter(({ reached }) => reached > 0).length;
  return `${entered} of ${functions.length} functions and ${sum("reached")} of ${sum("blocks")} blocks reached`;
}

export function showInput(hex: string, mostBytes = 32): string {
  const bytes = hex.match(/../g) ?? [];
  const rest = bytes.length > mostBytes ? ` … (${bytes.length} bytes)` : "";
  return bytes.slice(0, mostBytes).join(" ") + rest || "the empty input";
}

const ESCAPES: Record<string, string> = {
  "09": "\\t",
  "0a": "\\n",
  "0d": "\\r",
  "22": '\\"',
  "5c": "\\\\",
};

/** In quotes, with escapes as Python reads them in bytes. */
export function showText(hex: string, mostBytes = 32): string {
  const text = hex.slice(0, 2 * mostBytes).replace(/../g, (byte) => {
    const code = Number.parseInt(byte, 16);
    return (
      ESCAPES[byte] ?? (code >= 0x20 && code < 0x7f ? String.fromCharCode(code) : `\\x${byte}`)
    );
  });
  return `"${text}"${hex.length > 2 * mostBytes ? "…" : ""}`;
}

export function narrate({ runs, crashes, finds, functions }: Recording): string[] {
  const missed = functions.filter(({ reached }) => reached === 0).map(({ name }) => name);
  return [
    ...finds.map(({ run, fault, input, cells, transitions }) => {
      const news = fault
        ? `a new crash, ${showFault(fault)}`
        : `${cells.length} new, ${transitions} in all`;
      return `Run ${run}: ${news}: ${showInput(input)}  ${showText(input)}`;
    }),
    ...(functions.length > 0 ? [`${showFunctions(functions)}.`] : []),
    ...(missed.length > 0 ? [`Not reached: ${missed.join(", ")}.`] : []),
    `Of ${runs} runs, ${crashes} trapped.`,
  ];
}
