import { setTimeout as sleep } from "node:timers/promises";

/** A clock that jumps to the end of each sleep. Past `limit` it waits for that to be raised. */
export function jumpingClock(time, limit = Infinity) {
  const clock = {
    time,
    limit,
    now: () => clock.time,
    async sleep(milliseconds, signal) {
      signal.throwIfAborted();
      while (clock.time >= clock.limit) await sleep(5, undefined, { signal });
      clock.time = Math.min(clock.time + milliseconds, clock.limit);
    },
  };
  return clock;
}
