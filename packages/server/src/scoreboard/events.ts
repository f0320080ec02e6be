import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Daemon } from "@redoubt/live-scorer";

const BATCH = 100;
const RETRY_MILLISECONDS = 1000;
/** A proxy hangs up on a stream that is silent for a minute, so a comment is sent after this long. */
const QUIET_MILLISECONDS = 20_000;

/** A server-sent event for each round after `after`. It reads the store, so a slow reader costs no memory. */
export async function* roundEvents(daemon: Daemon, after: number, signal: AbortSignal) {
  yield `retry: ${RETRY_MILLISECONDS}\n\n`;
  for (let last = after; !signal.aborted; ) {
    const rounds = daemon.reports.summariesAfter(last, BATCH);
    if (rounds.length === 0) {
      const until = AbortSignal.any([signal, AbortSignal.timeout(QUIET_MILLISECONDS)]);
      const isNews = await once(daemon, "commit", { signal: until }).catch(() => false);
      if (!isNews) yield ":\n\n";
    }
    for (const summary of rounds) {
      yield `id: ${summary.round}\ndata: ${JSON.stringify(summary)}\n\n`;
      last = summary.round;
    }
    await nextTurn();
  }
}
