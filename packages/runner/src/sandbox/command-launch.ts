import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { InputError, installedPath } from "@redoubt/sim-core";
import type { Files } from "../bundle/files.ts";
import { leaveLastWill } from "./last-will.ts";
import type { Launch } from "./launch.ts";

export interface CommandOptions {
  /** A Python environment's folder, or its interpreter. */
  python?: string;
  /** Run `command` bundles with the user's own rights, outside any sandbox. */
  trust?: boolean;
}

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
const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin";
const SCRATCH_BYTES = 64 * 2 ** 20;

/** One thread each, since the defenders' processes already share the cores; and no random hashing. */
const ENVIRONMENT = {
  LANG: "C.UTF-8",
  PYTHONHASHSEED: "0",
  PYTHONUNBUFFERED: "1",
  PYTHONDONTWRITEBYTECODE: "1",
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
};

/** Unpacks a `command` bundle and says how to start it. Call `dispose` when the run is over. */
export function commandLaunch(
  command: string[],
  files: Files,
  options: CommandOptions,
): { launch: Launch; dispose(): void } {
  const python = options.python === undefined ? undefined : inspectPython(options.python);
  const sandbox = options.trust ? undefined : bubblewrap(python?.folders ?? []);

  const folder = mkdtempSync(join(tmpdir(), "redoubt-bundle-"));
  const revoke = leaveLastWill('rm -rf -- "$0"', folder);
  const dispose = () => {
    rmSync(folder, { recursive: true, force: true });
    revoke();
  };
  try {
    for (const [name, bytes] of files) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), bytes, { mode: 0o755 });
    }
  } catch (error) {
    dispose();
    throw error;
  }

  const client = installedPath("packages/python-client/src");
  const searchPath = (rest = "") => (python ? python.bin + delimiter + rest : rest);
  if (sandbox === undefined) {
    const env = {
      ...process.env,
      ...ENVIRONMENT,
      PATH: searchPath(process.env.PATH),
      PYTHONPATH: client,
    };
    return { launch: { kind: "trusted", argv: command, cwd: folder, env }, dispose };
  }
  const argv = [
    ...sandbox,
    ...["--ro-bind", client, "/redoubt/python", "--ro-bind", process.execPath, "/redoubt/bin/node"],
    ...["--ro-bind", folder, "/bundle", "--chdir", "/bundle", "--remount-ro", "/"],
    ...["--setenv", "PATH", searchPath(`/redoubt/bin:${SYSTEM_PATH}`), "--", ...command],
  ];
  const env = {
    ...ENVIRONMENT,
    PATH: process.env.PATH ?? SYSTEM_PATH,
    HOME: "/tmp",
    PYTHONPATH: "/redoubt/python",
  };
  return { launch: { kind: "confined", argv, env }, dispose };
}

/** The start of a bubblewrap command line, once it is known to work on this machine. */
function bubblewrap(readable: string[]): string[] {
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
  const trial = spawnSync("bwrap", [...options, "--", "/bin/sh", "-c", ":"], {
    encoding: "utf8",
    env: { PATH: process.env.PATH },
  });
  if (trial.status === 0) return ["bwrap", ...options];
  const cause = trial.error
    ? "is not installed"
    : `does not work here (${trial.stderr.trim().split("\n")[0]})`;
  throw new InputError(
    `a command bundle is confined by bubblewrap, which ${cause}; install version 0.7 or later, or pass --trust to run the bundle with your own rights`,
  );
}

/** Asks the interpreter where it lives, since a virtual environment also needs the one it was made from. */
function inspectPython(path: string): { bin: string; folders: string[] } {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  const interpreter = isFolder ? resolve(path, "bin/python3") : path;
  const script =
    "import json, sys; print(json.dumps([sys.executable, sys.prefix, sys.base_prefix]))";
  try {
    const answer = execFileSync(interpreter, ["-I", "-c", script], {
      encoding: "utf8",
      stdio: "pipe",
    });
    const [executable, ...prefixes]: string[] = JSON.parse(answer);
    const folders = [...new Set(prefixes)].filter(
      (prefix) => !["/", "/usr", "/usr/local"].includes(prefix),
    );
    return { bin: dirname(executable), folders };
  } catch {
    throw new InputError(
      `--python: ${path} does not run; give a Python environment's folder, or its interpreter`,
    );
  }
}
