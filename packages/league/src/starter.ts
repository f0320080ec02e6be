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

/** For each arena: its wrappers, and in each language how the agent plays and where its files are. */
const EXAMPLES = {
  enterprise: {
    wrappers: ["file-info"],
    typescript: ["Analyse, then restore", "round-robin-v1"],
    python: ["Analyse, then restore", "round_robin.py"],
  },
  "attack-graph": {
    wrappers: [],
    typescript: ["Credential lookup", "credential-lookup"],
    python: ["Try everything in turn", "attacker.py"],
  },
  coverage: {
    wrappers: ["sparse"],
    typescript: ["Coverage-guided mutation", "mutator"],
    python: ["Coverage-guided mutation", "fuzzer.py"],
  },
};
export type StarterArena = keyof typeof EXAMPLES;
export const STARTER_ARENAS = Object.keys(EXAMPLES) as StarterArena[];

const STARTERS = {
  typescript: {
    start: { entry: "agent.ts" },
    types: "dist/types",
    files: (bundle: string) => ({
      ...Object.fromEntries(
        readdirSync(installedPath(`submissions/${bundle}`))
          .filter((name) => name.endsWith(".ts"))
          .map((name) => [name, installed(`submissions/${bundle}/${name}`)]),
      ),
      "tsconfig.json": json({
        compilerOptions: {
          strict: true,
          target: "esnext",
          module: "preserve",
          allowImportingTsExtensions: true,
          skipLibCheck: true,
          noEmit: true,
          paths: {
            redoubt: [`./${EDITOR_FOLDER}/library/src/index.d.ts`],
            "redoubt/attacker": [`./${EDITOR_FOLDER}/arena-attack-graph/src/attacker.d.ts`],
          },
        },
      }),
    }),
  },
  python: {
    start: { command: ["python3", "agent.py"] },
    types: "packages/python-client/src",
    files: (script: string) => ({
      "agent.py": installed(`packages/python-client/examples/${script}`),
      "pyrightconfig.json": json({ extraPaths: [EDITOR_FOLDER] }),
    }),
  },
};

/** A working bundle, with types for an editor: its files by path. */
export function starterBundle(
  folder: string,
  { language, team, arena }: { language: Language; team: string; arena: StarterArena },
): Map<string, string | Uint8Array> {
  const { start, types, files } = STARTERS[language];
  const {
    wrappers,
    [language]: [technique, example],
  } = EXAMPLES[arena];
  const name = basename(resolve(folder)).slice(0, 100);
  const manifest = { name, team, technique, arena, wrappers, ...start };
  const typeFiles = readdirSync(installedPath(types), { recursive: true, encoding: "utf8" })
    .filter(
      (path) =>
        /\.(ts|py|typed)$/.test(path) && statSync(join(installedPath(types), path)).isFile(),
    )
    .map(
      (path) =>
        [join(EDITOR_FOLDER, path), readFileSync(join(installedPath(types), path))] as const,
    );
  const all = [
    [MANIFEST, json(manifest)] as const,
    ...Object.entries(files(example)),
    ...typeFiles,
  ];
  return new Map<string, string | Uint8Array>(
    all.map(([path, contents]) => [join(folder, path), contents]),
  );
}
