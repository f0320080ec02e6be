// Bundles the workspaces into dist/: one file for each process or thread that we start.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { build } from "esbuild";
import { bundling } from "./bundling.js";
import { recordBuild, root } from "./freshness.js";

process.chdir(root);
rmSync("dist", { recursive: true, force: true });

const builds = await Promise.all([
  build({
    ...bundling,
    metafile: true,
    splitting: true,
    entryPoints: {
      cli: "packages/cli/src/main.ts",
      index: "packages/library/src/index.ts",
      "chunk-worker": "packages/runner/src/chunk-worker.ts",
      "shard-worker": "packages/trainer/src/ppo/shard-worker.ts",
      "query-worker": "packages/server/src/queries/query-worker.ts",
      scorer: "packages/server/src/scoring/scorer-process.ts",
    },
  }),
  // One file, since the sandbox may read no other.
  build({
    ...bundling,
    metafile: true,
    banner: {},
    format: "cjs",
    // Raised by a module that this entry does not use, and that is left out.
    logOverride: { "empty-import-meta": "silent" },
    outExtension: { ".js": ".cjs" },
    entryPoints: { "module-host": "packages/runner/src/sandbox/module-host.ts" },
  }),
  build({
    bundle: true,
    minify: true,
    metafile: true,
    format: "esm",
    target: "es2022",
    outdir: "dist/web",
    loader: { ".html": "copy", ".svg": "copy" },
    logLevel: "warning",
    entryNames: "[name]",
    entryPoints: [
      ...["app.tsx", "replay-file.tsx", "styles/style.css", "index.html", "icon.svg"],
      ...["scoreboard/scoreboard.tsx", "styles/scoreboard.css"],
    ].map((name) => `packages/web/src/${name}`),
  }),
]);

writeTypes();
writeLicences(builds.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {})));
recordBuild();

/** The workspaces are not installed with the package, so their names become relative paths. */
function writeTypes() {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
  for (const file of readdirSync("dist/types", { recursive: true, encoding: "utf8" })) {
    if (!file.endsWith(".d.ts")) continue;
    const up = posix.relative(dirname(file).replaceAll("\\", "/"), ".");
    const path = join("dist/types", file);
    writeFileSync(
      path,
      readFileSync(path, "utf8").replace(
        /"@redoubt\/([\w-]+)(?:\/([\w/-]+))?"/g,
        (_, workspace, module = "index") => `"${up}/${workspace}/src/${module}.ts"`,
      ),
    );
  }
}

/** @param {string[]} inputs */
function writeLicences(inputs) {
  const folders = new Set(
    inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
  });
  writeFileSync("dist/THIRD-PARTY-LICENCES.txt", notices.join(`\n${"-".repeat(80)}\n`));
}
