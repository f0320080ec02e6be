// Bundles the workspaces into dist/: one file for each process or thread that we start.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { bundling } from "./bundling.ts";
import { recordBuild, root } from "./freshness.ts";
import { buildWebAssembly } from "./webassembly.ts";

/** The pages take only words and shapes from the other packages, whose indexes also lead to Node. */
const withoutNode: Plugin = {
  name: "without-node",
  setup({ onResolve }) {
    onResolve({ filter: /./ }, ({ path, importer, kind }) =>
      /packages.(?!web.)[\w-]+.src/.test(importer) &&
      // To follow a lazy import would keep all that it leads to, used or not.
      (kind === "dynamic-import" || !(path.startsWith(".") || path.startsWith("@redoubt/")))
        ? { external: true, sideEffects: false }
        : undefined,
    );
  },
};

/** yargs and its helpers would each load a copy of the library as every command starts. */
const lazyStringWidth: Plugin = {
  name: "lazy-string-width",
  setup({ onResolve }) {
    onResolve({ filter: /^string-width$/ }, ({ kind }) =>
      kind === "import-statement"
        ? { path: resolve("packages/cli/src/print/width.ts") }
        : undefined,
    );
  },
};

process.chdir(root);
rmSync("dist", { recursive: true, force: true });
await buildWebAssembly();

const builds = await Promise.all([
  build({
    ...bundling,
    metafile: true,
    splitting: true,
    plugins: [lazyStringWidth],
    entryPoints: {
      cli: "packages/cli/src/launcher.ts",
      index: "packages/library/src/index.ts",
      "policy-check": "packages/runner/src/build/policy-check.ts",
      "chunk-worker": "packages/runner/src/play/chunk-worker.ts",
      "shard-worker": "packages/trainer/src/algorithms/ppo/shard-worker.ts",
      "attacker-worker": "packages/honeytokens/src/attacker-worker.ts",
      "query-worker": "packages/server/src/queries/query-worker.ts",
      scorer: "packages/server/src/scoring/scorer-process.ts",
    },
  }),
  // One small file, which starts sooner than the shared chunks would.
  build({ ...bundling, entryPoints: { builder: "packages/runner/src/build/builder-process.ts" } }),
  // One file, which is joined into the agents that import it.
  build({
    ...bundling,
    banner: {},
    entryPoints: { attacker: "packages/arena-attack-graph/src/attacker.ts" },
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
    target: "es2024",
    outdir: "dist/web",
    loader: { ".html": "copy", ".svg": "copy" },
    logLevel: "warning",
    entryNames: "[name]",
    plugins: [withoutNode],
    entryPoints: [
      ...[
        "app.tsx",
        "replay-file.tsx",
        "honeytokens-file.tsx",
        "styles/style.css",
        "index.html",
        "icon.svg",
      ],
      ...["scoreboard/scoreboard.tsx", "styles/scoreboard.css"],
    ].map((name) => `packages/web/src/${name}`),
  }),
]);

requireNodeIn("dist/cli.js", "dist/index.js");
writeTypes();
// What a Python wheel must carry beside these files.
writeFileSync(
  "dist/external.json",
  JSON.stringify([
    ...(bundling.external ?? []),
    "string-width",
    "@tensorflow/tfjs-core",
    "@tensorflow/tfjs-backend-wasm",
  ]),
);
writeLicences([
  ...builds.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {})),
  "node_modules/@cwasm/lodepng",
]);
recordBuild();

/** An older Node then stops at the first import of each, with one line. */
function requireNodeIn(...entries: string[]) {
  cpSync("scripts/require-node.js", "dist/require-node.js");
  for (const entry of entries) {
    const code = readFileSync(entry, "utf8");
    writeFileSync(entry, code.replace(/^(#!.*\n)?/, '$&import "./require-node.js";\n'));
  }
}

/** The workspaces are not installed with the package, so their names become relative paths. */
function writeTypes() {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
  // The library calls these, but shows none of their types.
  for (const name of ["league", "policy", "runner", "store"])
    rmSync(join("dist/types", name), { recursive: true, force: true });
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

function writeLicences(inputs: string[]) {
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
