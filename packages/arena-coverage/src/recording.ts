// An episode as plain JSON, and in words. Browsers load this file too.

import type { Status } from "./target/target.ts";

/** A run that took a new transition, or the first that trapped. */
export interface Find {
  run: number;
  status: Status;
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
}

export function showInput(hex: string, mostBytes = 32): string {
  const bytes = hex.match(/../g) ?? [];
  const rest = bytes.length > mostBytes ? ` … (${bytes.length} bytes)` : "";
  return bytes.slice(0, mostBytes).join(" ") + rest || "the empty input";
}

export function narrate({ runs, crashes, finds }: Recording): string[] {
  return [
    ...finds.map(({ run, status, input, cells, transitions }) => {
      const news =
        status === "ok" ? `${cells.length} new, ${transitions} in all` : "the first trap";
      return `Run ${run}: ${news}: ${showInput(input)}`;
    }),
    `Of ${runs} runs, ${crashes} trapped.`,
  ];
}
