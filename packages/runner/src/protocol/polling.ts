const POLL_MILLISECONDS = 0.2;
const MAX_REST = 1024;
const POLLIN = 1;

/** Node's own way to learn that a pipe is empty is to throw an error, which takes as long as a tick. */
function openLibc() {
  const { emitWarning } = process;
  // That FFI is experimental is our concern, and not the user's.
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule("node:ffi")?.dlopen(null, {
      poll: { arguments: ["buffer", "uint64", "int32"], return: "int32" },
      sched_yield: { return: "int32" },
    }).functions;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/**
 * Waking a core takes far longer than a tick does, so the result polls for a moment before a read.
 * Each time that is in vain, as on a busy machine, it rests for four times as many reads.
 */
export function createPoller(descriptor: number): (() => void) | undefined {
  const libc = process.platform === "linux" ? openLibc() : undefined;
  if (libc === undefined) return undefined;
  // A `struct pollfd`, on a little-endian machine.
  const request = Buffer.from(Int32Array.of(descriptor, POLLIN).buffer);
  let rest = 0;
  let nextRest = 1;
  return () => {
    if (rest > 0) {
      rest--;
      return;
    }
    const deadline = performance.now() + POLL_MILLISECONDS;
    while (libc.poll(request, 1n, 0) === 0) {
      libc.sched_yield();
      if (performance.now() < deadline) continue;
      rest = nextRest = Math.min(4 * nextRest, MAX_REST);
      return;
    }
    nextRest = Math.max(1, nextRest - 1);
  };
}
