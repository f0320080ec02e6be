const HAS_GROUPS = process.platform !== "win32";

/** For `spawn`: Ctrl-C is then for us alone, and one signal ends all that the child has started. */
export const OWN_GROUP = { detached: HAS_GROUPS };

/** Whether it is one that an operator or the system sends. */
export const isInterruption = (signal: NodeJS.Signals | null) =>
  ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"].includes(signal ?? "");

export function sendSignal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended already.
  }
}

export function killGroup(leader: number | undefined): void {
  if (leader !== undefined) sendSignal(HAS_GROUPS ? -leader : leader, "SIGKILL");
}
