import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { installedPath } from "@redoubt/sim-core";
import {
  type BuildFailure,
  build,
  type OnLoadResult,
  type OnResolveArgs,
  type OnResolveResult,
  transform,
} from "esbuild";
import { bundlePath, type Files } from "../bundle/files.ts";
import { SubmissionError } from "../failure.ts";
import { LOADERS } from "./sources.ts";

export interface CompiledModule {
  /** One CommonJS script. */
  code: Uint8Array;
  sourceMap: string;
}

const NAMESPACE = "bundle";
const HELPERS = "helpers";
const USE_IMPORT = "use an import statement in place of require";
const MAX_MESSAGE_CHARACTERS = 2000;
const TARGET = "node26";

/**
 * Joins a module and its imports into one script, from `files` and our attacker's helpers alone.
 *
 * esbuild searches the disk, past any plug-in, for `require` or `import()` of a computed name. So each
 * file is first transformed by itself, which turns `import()` into `require`; and the bundler is then
 * told that `require` is something else. Only `import` statements are left, and we resolve those.
 */
export async function compileModule(files: Files, entry: string): Promise<CompiledModule> {
  const { outputFiles } = await build({
    entryPoints: [`./${bundlePath(entry)}`],
    outfile: "agent.js",
    write: false,
    bundle: true,
    format: "cjs",
    target: TARGET,
    define: { require: "refuseRequire" },
    footer: {
      js: `function refuseRequire() { throw new Error("${USE_IMPORT}"); }`,
    },
    sourcemap: "external",
    sourcesContent: false,
    tsconfigRaw: {},
    logLevel: "silent",
    plugins: [
      {
        name: NAMESPACE,
        setup({ onResolve, onLoad }) {
          onResolve({ filter: /^redoubt\/attacker$/ }, ({ path }) => ({
            path,
            namespace: HELPERS,
          }));
          onLoad({ filter: /.*/, namespace: HELPERS }, () => ({
            contents: readFileSync(installedPath("dist/attacker.js")),
          }));
          onResolve({ filter: /.*/ }, (request) => resolve(files, request));
          onLoad({ filter: /.*/, namespace: NAMESPACE }, ({ path }) => load(files, path));
          onLoad({ filter: /.*/ }, () => ({ errors: [{ text: USE_IMPORT }] }));
        },
      },
    ],
  }).catch((error: BuildFailure) => {
    if (!error.errors?.length) throw error;
    const [{ location, text, detail }] = error.errors;
    // The compiler itself has failed.
    if (detail instanceof Error) throw detail;
    // Only our own messages have the author's lines; the bundler's count those of the transformed file.
    const place = typeof detail === "string" ? detail : withoutNamespace(location?.file ?? entry);
    const message = `${place}: ${withoutNamespace(text)}`;
    throw new SubmissionError("invalid", message.slice(0, MAX_MESSAGE_CHARACTERS));
  });
  const [map, script] = outputFiles;
  return { code: script.contents, sourceMap: map.text };
}

const withoutNamespace = (text: string) =>
  text.replace(new RegExp(`(?<=^|")${NAMESPACE}:`, "g"), "");

function resolve(files: Files, { path, importer }: OnResolveArgs): OnResolveResult {
  const wanted = bundlePath(posix.join(posix.dirname(importer), path));
  const spellings = [wanted, wanted.replace(/\.([mc]?)js$/, ".$1ts")];
  for (const extension of LOADERS.keys())
    spellings.push(wanted + extension, posix.join(wanted, `index${extension}`));
  const found = /^\.\.?(\/|$)/.test(path) && spellings.find((name) => files.has(name));
  if (found && LOADERS.has(posix.extname(found))) return { path: found, namespace: NAMESPACE };

  const problem = found
    ? "it is not code or JSON; use context.readFile"
    : "an agent can import only its bundle's own files";
  const lines = new TextDecoder().decode(files.get(importer)).split("\n");
  const line = lines.findIndex((text) => text.includes(`"${path}"`) || text.includes(`'${path}'`));
  const detail = line < 0 ? undefined : `${importer}:${line + 1}`;
  return { errors: [{ text: `cannot import "${path}": ${problem}`, detail }] };
}

async function load(files: Files, path: string): Promise<OnLoadResult> {
  const contents = files.get(path) as Uint8Array;
  const loader = LOADERS.get(posix.extname(path));
  try {
    const { code } = await transform(contents, {
      loader,
      format: loader === "json" ? "esm" : undefined,
      target: TARGET,
      supported: { "dynamic-import": false },
      sourcefile: path,
      sourcemap: "inline",
      sourcesContent: false,
      legalComments: "none",
    });
    // The bundler knows this spelling of `require` too, and cannot be told otherwise.
    if (/\bmodule\W+require\b\W*\(/.test(code))
      return { errors: [{ text: USE_IMPORT, detail: path }] };
    return { contents: code, loader: "js" };
  } catch (error) {
    const [first] = (error as BuildFailure).errors ?? [];
    if (!first?.location) throw error;
    return {
      errors: [
        { text: first.text, detail: `${path}:${first.location.line}:${first.location.column + 1}` },
      ],
    };
  }
}
