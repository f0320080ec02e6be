import { Down } from "../checks/down.ts";

const MOST_LINES = 3000;

/**
 * Returns what counts the lines of each chunk, and gives a failure once there are too many. The mail
 * clients spend so long on each line that a mebibyte of short ones would hold up every other check.
 */
export function lineCap(): (chunk: Buffer) => Down | undefined {
  let lines = 0;
  return (chunk) => {
    lines += chunk.toString("latin1").split("\n", MOST_LINES + 2).length - 1;
    return lines > MOST_LINES
      ? new Down("too_large", `it sent over ${MOST_LINES} lines`)
      : undefined;
  };
}
