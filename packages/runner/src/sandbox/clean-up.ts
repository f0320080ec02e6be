import { spawn } from "node:child_process";

/**
 * Runs a shell script if this process or thread ends in any way, even by SIGKILL, before the returned
 * function is called. The shell waits on a pipe that only we hold. The script gets `argument` as $0.
 * On Windows, children end with their parent already.
 */
export function cleanUpOnDeath(script: string, argument: string): () => void {
  if (process.platform === "win32") return () => {};
  const shell = spawn("/bin/sh", ["-c", `read _; ${script}`, argument], {
    stdio: ["pipe", "ignore", "ignore"],
    // In a group of its own, so that Ctrl-C does not reach it.
    detached: true,
  });
  shell.unref();
  return () => shell.kill("SIGKILL");
}
