import { mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { installedPath } from "@redoubt/sim-core";
import type { Files } from "../bundle/files.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { cleanUpOnDeath } from "./clean-up.ts";
import type { Launch } from "./launch.ts";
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

  using cleanUp = new DisposableStack();
  const { path: folder, remove } = mkdtempDisposableSync(join(tmpdir(), "redoubt-bundle-"));
  cleanUp.defer(cleanUpOnDeath('rm -rf -- "$0"', folder));
  cleanUp.defer(remove);

  const client = installedPath("packages/python-client/src");
  const searchPath = (rest = "") => (python ? python.bin + delimiter + rest : rest);
  const launchOf = (program: string[]): Launch => {
    if (sandbox === undefined) {
      const env = {
        ...process.env,
        ...ENVIRONMENT,
        PATH: searchPath(process.env.PATH),
        PYTHONPATH: client,
      };
      return { kind: "trusted", argv: program, cwd: folder, env };
    }
    const argv = [
      ...sandbox,
      ...[
        "--ro-bind",
        client,
        "/redoubt/python",
        "--ro-bind",
        process.execPath,
        "/redoubt/bin/node",
      ],
      ...["--ro-bind", folder, "/bundle", "--chdir", "/bundle", "--remount-ro", "/"],
      ...["--setenv", "PATH", searchPath(`/redoubt/bin:${SYSTEM_PATH}`), "--", ...program],
    ];
    return {
      kind: "confined",
      argv,
      env: { ...ENVIRONMENT, HOME: "/tmp", PYTHONPATH: "/redoubt/python" },
    };
  };

  checkClientRuns(command, files, launchOf);
  for (const [name, bytes] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes, { mode: 0o755 });
  }
  const kept = cleanUp.move();
  return { launch: launchOf(command), dispose: () => kept.dispose() };
}
