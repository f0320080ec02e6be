// Why a run did not end well, and where.

/** Runs whose faults have the same kind and the same offset are the same crash. */
export interface Fault {
  /** Such as "heap-buffer-overflow-write", "divide-by-zero" or "timeout". */
  kind: string;
  /** For a trap, the innermost probed function, and the offset of its instruction in the module. */
  function?: string;
  offset?: number;
}

export const keyOfFault = ({ kind, offset }: Fault) => `${kind} ${offset}`;

/** Enough to get from the depths of `printf` to its caller. */
const FRAMES = 32;

/** What a target's call of `fault` throws. */
export function reportedFault(kind: string): Error {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = FRAMES;
  const error = new Error(kind);
  Error.stackTraceLimit = stackTraceLimit;
  return error;
}

/** V8 formats a stack when it is first read, so this works once for an error. */
function framesOf(error: Error): NodeJS.CallSite[] {
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = (_, frames) => frames;
  const frames = error.stack as unknown as NodeJS.CallSite[];
  Error.prepareStackTrace = prepareStackTrace;
  return frames;
}

export function faultOfTrap(error: Error, probed: ReadonlySet<string>): Fault {
  const kind = error.message.toLowerCase().replace(/[^a-z0-9]+/g, "-");
  const frame = framesOf(error).find(
    (each) => each.getFileName()?.startsWith("wasm:") && probed.has(nameOf(each)),
  );
  // Where the stack happens to run out says nothing of the cause.
  if (!frame || error instanceof RangeError || kind === "stack-overflow") return { kind };
  return { kind, function: nameOf(frame), offset: (frame.getColumnNumber() as number) - 1 };
}

const nameOf = (frame: NodeJS.CallSite) => frame.getFunctionName() ?? "";
