import { globSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { arenaWithSide, findSide, loadArena } from "@redoubt/arenas";
import { MANIFEST } from "@redoubt/runner";
import { InputError, installedPath } from "@redoubt/sim-core";

export const LANGUAGES = ["typescript", "python"] as const;
export type Language = (typeof LANGUAGES)[number];

/** What a starter has until its author names a team. It joins no two bundles. */
export const PLACEHOLDER_TEAM = "My team";

/** Hidden, so that it stays out of the bundle. */
const EDITOR_FOLDER = ".redoubt";

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const installed = (path: string) => readFileSync(installedPath(path));
const filesIn = (folder: string, pattern: string, into = "") =>
  globSync(pattern, { cwd: installedPath(folder) }).map(
    (path) => [join(into, path), installed(join(folder, path))] as const,
  );

const STARTERS = {
  typescript: {
    start: { entry: "agent.ts" },
    types: "dist/types",
    files: (folder: string) => ({
      ...Object.fromEntries(filesIn(folder, "*.ts")),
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
      "agent.py": installed(script),
      "pyrightconfig.json": json({ extraPaths: [EDITOR_FOLDER] }),
    }),
  },
};

/** A working bundle, with types for an editor: its files by path. */
export async function starterBundle(
  folder: string,
  {
    language,
    team,
    ...wanted
  }: { language: Language; team: string; arena?: string; side?: string },
): Promise<Map<string, string | Uint8Array>> {
  const { start, types, files } = STARTERS[language];
  const found = await (wanted.arena === undefined
    ? arenaWithSide(wanted.side)
    : loadArena(wanted.arena));
  const { name: arena, sides } = found;
  const own = findSide(found, wanted.side);
  const { starter } = own;
  const side = own === sides[0] ? undefined : own.name;
  if (starter === undefined) throw new InputError(`the ${arena} arena has no bundle to start from`);
  const { technique, wrappers, [language]: source } = starter;
  const name = basename(resolve(folder)).slice(0, 100);
  const manifest = { name, team, technique, arena, side, wrappers, ...start };
  const typeFiles = filesIn(types, "**/*.{ts,py,typed}", EDITOR_FOLDER);
  const all = [[MANIFEST, json(manifest)] as const, ...Object.entries(files(source)), ...typeFiles];
  return new Map<string, string | Uint8Array>(
    all.map(([path, contents]) => [join(folder, path), contents]),
  );
}
