import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { InputError } from "@redoubt/sim-core";

/** The system's programs and libraries. Not all of /usr: containers keep users' work in /usr/src. */
const SYSTEM_PATHS = [
  ...["bin", "sbin", "lib", "lib32", "lib64", "libexec", "share"].flatMap((name) => [
    `/${name}`,
    `/usr/${name}`,
    `/usr/local/${name}`,
  ]),
  "/etc/ld.so.cache",
  "/etc/alternatives",
];
const SCRATCH_BYTES = 64 * 2 ** 20;

/** The start of a bubblewrap command line, once it is known to work on this machine. */
export function bubblewrap(readable: string[]): string[] {
  const scratch = (path: string) => ["--size", String(SCRATCH_BYTES), "--tmpfs", path];
  const options = [
    ...[
      "--unshare-all",
      "--die-with-parent",
      "--new-session",
      "--cap-drop",
      "ALL",
      "--hostname",
      "agent",
    ],
    ...[
      "--proc",
      "/proc",
      "--dev",
      "/dev",
      ...scratch("/dev/shm"),
      "--remount-ro",
      "/dev",
      ...scratch("/tmp"),
    ],
    ...[...SYSTEM_PATHS, ...readable].flatMap((path) => ["--ro-bind-try", path, path]),
  ];
  // By its full path, so that the user's PATH need not be handed to it.
  const program = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => resolve(folder, "bwrap"))
    .find(existsSync);
  let cause = "is not installed";
  if (program !== undefined) {
    const trial = spawnSync(program, [...options, "--", "/bin/sh", "-c", ":"], {
      encoding: "utf8",
      env: {},
    });
    if (trial.status === 0) return [program, ...options];
    cause = `does not work here (${trial.error?.message ?? trial.stderr.trim().split("\n")[0]})`;
  }
  throw new InputError(
    `a command bundle is confined by bubblewrap, which ${cause}; install version 0.7 or later, or pass --trust to run the bundle with your own rights`,
  );
}
