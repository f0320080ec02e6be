import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { InputError } from "@redoubt/sim-core";
import { adviceFor, INSTALL } from "./bubblewrap-advice.ts";
import { readOnlyMounts } from "./mounts.ts";
import { SCRATCH_FOLDERS } from "./process-usage.ts";
import { seccompFilter } from "./seccomp.ts";

const SCRATCH_BYTES = 64 * 2 ** 20;
/** Leaves no core dump on the machine, bounds open files, and opens the filter for bubblewrap. */
const PRELUDE = 'ulimit -c 0; ulimit -n 4096 2>/dev/null; exec "$@" 4<"$0"';

/** By its full path, so that the user's PATH need not be handed to it. */
export function findProgram(name: string, searchPath = ""): string | undefined {
  return searchPath
    .split(delimiter)
    .map((folder) => resolve(folder, name))
    .find(existsSync);
}

/** The start of a bubblewrap command line, once it is known to work. It needs `folder` for a file. */
export function bubblewrap(readable: string[], folder: string): string[] {
  const refuse = (cause: string, advice: string) =>
    new InputError(
      `a command bundle is confined by bubblewrap, which ${cause}; ${advice}, or run the bundle with your own rights by evaluate --trust`,
    );
  const program = findProgram("bwrap", process.env.PATH);
  if (program === undefined) throw refuse("is not installed", INSTALL);

  const filter = join(folder, "seccomp");
  writeFileSync(filter, seccompFilter());
  const argv = [
    ...["/bin/sh", "-c", PRELUDE, filter, program, "--seccomp", "4"],
    ...["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    ...["--hostname", "agent", "--proc", "/proc", "--dev", "/dev"],
    // It reads as zeros too, but cannot be mapped as shared memory.
    ...["--dev-bind", "/dev/full", "/dev/zero"],
    ...SCRATCH_FOLDERS.flatMap((path) => ["--size", String(SCRATCH_BYTES), "--tmpfs", path]),
    ...["--remount-ro", "/dev", ...readOnlyMounts(readable)],
  ];
  const trial = spawnSync(argv[0], [...argv.slice(1), "--", "/bin/sh", "-c", ":"], {
    encoding: "utf8",
    env: {},
  });
  if (trial.status === 0) return argv;
  const [message] = (trial.error?.message ?? trial.stderr).trim().split("\n");
  throw refuse(`does not work here (${message})`, adviceFor(message));
}
