import { existsSync, mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { installedPath } from "@redoubt/sim-core";
import { checkCommand } from "../bundle/command.ts";
import type { Files } from "../bundle/files.ts";
import { abridged } from "../bundle/paths.ts";
import { SubmissionError } from "../failure.ts";
import { bubblewrap, findProgram } from "./bubblewrap.ts";
import { cleanUpOnDeath } from "./clean-up.ts";
import { exitStatusOf, type Launch } from "./launch.ts";
import { nodeFiles } from "./node.ts";
import { checkClientRuns, inspectPython } from "./python.ts";

export interface CommandOptions {
  /** A Python environment's folder, or its interpreter. */
  python?: string;
  /** Run `command` bundles with the user's own rights, outside any sandbox. */
  trust?: boolean;
}

const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin";

/** One thread each, since the defenders' processes already share the cores; and no random hashing. */
const ENVIRONMENT = {
  LANG: "C.UTF-8",
  REDOUBT_AGENT: "1",
  PYTHONHASHSEED: "0",
  PYTHONUNBUFFERED: "1",
  PYTHONDONTWRITEBYTECODE: "1",
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
};

type Launcher = (command: string[]) => Launch;

/** Unpacks a `command` bundle and says how to start it. Call `dispose` when the run is over. */
export function commandLaunch(
  command: string[],
  files: Files,
  options: CommandOptions,
): { launch: Launch; dispose(): void } {
  checkCommand(command, files);
  using cleanUp = new DisposableStack();
  const { path, remove } = mkdtempDisposableSync(join(tmpdir(), "redoubt-bundle-"));
  cleanUp.defer(cleanUpOnDeath('rm -rf -- "$0"', path));
  cleanUp.defer(remove);
  const folder = join(path, "bundle");
  mkdirSync(folder);

  const launchOf = options.trust
    ? trusted(folder, options.python)
    : confined(folder, options.python ?? systemPython(command[0]));
  // Before its files are there, so that none of them runs.
  checkClientRuns(command, files, launchOf);
  unpack(files, folder);
  checkProgramExists(command[0], launchOf);
  const kept = cleanUp.move();
  return { launch: launchOf(command), dispose: () => kept.dispose() };
}

const clientFolder = () => installedPath("packages/python-client/src");

/** Even one in /usr/local/bin may be a link to another place, which must then be shown too. */
const systemPython = (program: string) =>
  /^python(3(\.\d+)?)?$/.test(program) ? findProgram(program, SYSTEM_PATH) : undefined;

function trusted(cwd: string, interpreter?: string): Launcher {
  const bins = interpreter === undefined ? [] : [inspectPython(interpreter).bin];
  const PATH = [...bins, process.env.PATH].join(delimiter);
  const env = { ...process.env, ...ENVIRONMENT, PATH, PYTHONPATH: clientFolder() };
  // An environment on Windows has no python3.
  const python = bins.map((bin) => join(bin, "python.exe")).find(existsSync);
  return ([program, ...rest]) => {
    const argv = [program === "python3" ? (python ?? program) : program, ...rest];
    return { kind: "trusted", argv, cwd, env };
  };
}

function confined(folder: string, interpreter?: string): Launcher {
  const python = interpreter === undefined ? undefined : inspectPython(interpreter);
  const bins = ["/redoubt/bin", ...SYSTEM_PATH.split(":")];
  if (python && !bins.includes(python.bin)) bins.unshift(python.bin);
  const sandbox = [
    ...bubblewrap([...(python?.paths ?? []), ...nodeFiles(process.execPath)], dirname(folder)),
    ...["--ro-bind", clientFolder(), "/redoubt/python"],
    // A link, since Node finds its libraries from where it really lies.
    ...["--symlink", process.execPath, "/redoubt/bin/node"],
    ...["--ro-bind", folder, "/bundle", "--chdir", "/bundle", "--remount-ro", "/"],
    ...["--setenv", "PATH", bins.join(":"), "--"],
  ];
  const env = { ...ENVIRONMENT, HOME: "/tmp", PYTHONPATH: "/redoubt/python" };
  return (command) => ({ kind: "confined", argv: [...sandbox, ...command], env });
}

/** How a file system refuses a name: one that ignores case finds more collisions than we can. */
const BAD_NAME = ["EEXIST", "ENOTDIR", "EISDIR", "ENAMETOOLONG", "EINVAL", "EILSEQ"];

function unpack(files: Files, folder: string): void {
  for (const [name, bytes] of files) {
    try {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), bytes, { mode: 0o755, flag: "wx" });
    } catch (error) {
      const { code = "" } = error as NodeJS.ErrnoException;
      if (!BAD_NAME.includes(code)) throw error;
      throw new SubmissionError("invalid", `${name} cannot be unpacked (${code}); rename it`);
    }
  }
}

const NOT_FOUND = 127;
/** Looks for $0 as `execvp` would. */
const FINDS_PROGRAM = `runs() { [ -f "$1" ] && [ -x "$1" ] && exit 0; }
case $0 in */*) runs "$0";; *) IFS=:; for folder in $PATH; do runs "$folder/$0"; done;; esac
exit ${NOT_FOUND}`;

function checkProgramExists(program: string, launchOf: Launcher): void {
  if (exitStatusOf(launchOf(["/bin/sh", "-c", FINDS_PROGRAM, program])) !== NOT_FOUND) return;
  throw new SubmissionError(
    "invalid",
    `its command cannot start: there is no program ${abridged(program)} here; for a file of the bundle, write ./ before the name`,
  );
}
