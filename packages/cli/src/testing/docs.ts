import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { installedPath } from "@redoubt/sim-core";
import { folderWith } from "@redoubt/sim-core/testing/folders";

export const page = (name) => readFileSync(installedPath(`docs/${name}.md`), "utf8");
export const examples = (name, language) =>
  [...page(name).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(
    ([, code]) => code,
  );

/** A user's project of these files, compiled against the built package. */
export function compiledProject(files, options = {}) {
  const folder = folderWith({
    ...files,
    "tsconfig.json": {
      compilerOptions: { strict: true, module: "nodenext", target: "esnext", ...options },
    },
  });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(installedPath("."), join(folder, "node_modules/redoubt"), "junction");
  const node = (script) => spawnSync(process.execPath, [script], { cwd: folder, encoding: "utf8" });
  expect(node(installedPath("node_modules/typescript/bin/tsc"))).toMatchObject({
    status: 0,
    stdout: "",
  });
  return { folder, node };
}
