import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Daemon } from "@redoubt/live-scorer";

const BATCH = 100;
const RETRY_MILLISECONDS = 1000;
/** A proxy hangs up on a stream that is silent for a minute, so a comment is sent after this long. */
const QUIET_MILLISECONDS = 20_000;

/**
 * A server-sent event for each round after `after`, and one called `action` for each new action. It
 * reads the store, so a slow reader costs no memory.
 */
export async function* gameEvents(daemon: Daemon, after: number, signal: AbortSignal) {
  const actionCount = () => daemon.reports.rulings().actions.length;
  let actionsSent = actionCount();
  yield `retry: ${RETRY_MILLISECONDS}\n\n`;
  for (let last = after; !signal.aborted;) {
    const rounds = daemon.reports.summariesAfter(last, BATCH);
    const actions = actionsSent < actionCount() ? daemon.reports.actions().slice(actionsSent) : [];
    if (rounds.length + actions.length === 0) {
      const until = AbortSignal.any([signal, AbortSignal.timeout(QUIET_MILLISECONDS)]);
      const isNews = await once(daemon, "change", { signal: until }).catch(() => false);
      if (!isNews) yield ":\n\n";
    }
    for (const summary of rounds) {
      yield `id: ${summary.round}\ndata: ${JSON.stringify(summary)}\n\n`;
      last = summary.round;
    }
    for (const action of actions) yield `event: action\ndata: ${JSON.stringify(action)}\n\n`;
    actionsSent += actions.length;
    await nextTurn();
  }
}
