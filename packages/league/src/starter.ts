import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { MANIFEST } from "@redoubt/runner";
import { installedPath } from "@redoubt/sim-core";

export const LANGUAGES = ["typescript", "python"] as const;
export type Language = (typeof LANGUAGES)[number];

/** Hidden, so that it stays out of the bundle. */
const EDITOR_FOLDER = ".redoubt";

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const installed = (path: string) => readFileSync(installedPath(path));

const STARTERS = {
  typescript: {
    start: { entry: "agent.ts" },
    types: "dist/types",
    files: () => ({
      "agent.ts": installed("submissions/round-robin-v1/agent.ts"),
      "tsconfig.json": json({
        compilerOptions: {
          strict: true,
          target: "es2023",
          module: "preserve",
          allowImportingTsExtensions: true,
          skipLibCheck: true,
          noEmit: true,
          paths: { redoubt: [`./${EDITOR_FOLDER}/library/src/index.d.ts`] },
        },
      }),
    }),
  },
  python: {
    start: { command: ["python3", "agent.py"] },
    types: "packages/python-client/src",
    files: () => ({
      "agent.py": installed("packages/python-client/examples/round_robin.py"),
      "pyrightconfig.json": json({ extraPaths: [EDITOR_FOLDER] }),
    }),
  },
};

/** A working bundle, with types for an editor: its files by path. */
export function starterBundle(
  folder: string,
  language: Language,
  team: string,
): Map<string, string | Uint8Array> {
  const { start, types, files } = STARTERS[language];
  const name = basename(resolve(folder)).slice(0, 100);
  const manifest = {
    name,
    team,
    technique: "Analyse, then restore",
    wrappers: ["file-info"],
    ...start,
  };
  const typeFiles = readdirSync(installedPath(types), { recursive: true, encoding: "utf8" })
    .filter(
      (path) =>
        /\.(ts|py|typed)$/.test(path) && statSync(join(installedPath(types), path)).isFile(),
    )
    .map(
      (path) =>
        [join(EDITOR_FOLDER, path), readFileSync(join(installedPath(types), path))] as const,
    );
  const all = [[MANIFEST, json(manifest)] as const, ...Object.entries(files()), ...typeFiles];
  return new Map<string, string | Uint8Array>(
    all.map(([path, contents]) => [join(folder, path), contents]),
  );
}
