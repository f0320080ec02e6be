// The WebAssembly takes longer to build than all the rest, so each part is kept between builds.
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { compile } from "./assemblyscript.ts";
import { bundling } from "./bundling.ts";
import { hashOfSources } from "./freshness.ts";

const FASTEST = [
  "-O3",
  "--shrinkLevel",
  "1",
  "--noAssert",
  "--uncheckedBehavior",
  "always",
  "--enable",
  "simd",
  "--importMemory",
];

/** `make` fills a folder with what belongs in dist/. */
async function cached(sources: RegExp, make: (folder: string) => Promise<void>) {
  const cache = join("node_modules/.cache/redoubt", hashOfSources(sources));
  if (!existsSync(join(cache, "done"))) {
    mkdirSync(join(cache, "dist"), { recursive: true });
    await make(join(cache, "dist"));
    writeFileSync(join(cache, "done"), "");
  }
  cpSync(join(cache, "dist"), "dist", { recursive: true });
}

async function buildTargets(folder: string) {
  const outfile = join(folder, "../build.mjs");
  await build({
    ...bundling,
    outdir: undefined,
    outfile,
    entryPoints: ["packages/arena-coverage/src/target/build.ts"],
  });
  await (await import(pathToFileURL(outfile).href)).buildTargets(join(folder, "targets"), compile);
}

export async function buildWebAssembly() {
  await cached(/^arena-coverage.(assembly|src.target)/, buildTargets);
  cpSync("packages/arena-coverage/runtime", "dist/targets", { recursive: true });
  await cached(/^policy.assembly/, async (folder) => {
    const flags = ["-O3", "--noAssert", "--enable", "simd", "--importMemory"];
    const kernels = await compile("packages/policy/assembly/kernels.ts", ...flags);
    writeFileSync(join(folder, "kernels.wasm"), kernels);
  });
  await cached(/^(arena-enterprise|sim-core).(assembly|src.random|.*codes)/, async (folder) => {
    const rules = await compile("packages/arena-enterprise/assembly/index.ts", ...FASTEST);
    writeFileSync(join(folder, "enterprise.wasm"), rules);
  });
}
