import { SourceMap } from "node:module";
import { posix } from "node:path";
import { type BuildFailure, build, type Loader, type Plugin } from "esbuild";
import { SubmissionError } from "../failure.ts";
import { MODULE_URL } from "../sandbox/module-url.ts";
import { bundlePath, type Files } from "./files.ts";

export interface CompiledModule {
  /** One CommonJS script. */
  code: string;
  /** Turns a stack trace from the sandbox into the author's own files and lines. */
  locate(stack: string): string[];
}

const NAMESPACE = "bundle";
const LOADERS = new Map<string, Loader>([
  [".ts", "ts"],
  [".mts", "ts"],
  [".cts", "ts"],
  [".js", "js"],
  [".mjs", "js"],
  [".cjs", "js"],
  [".json", "json"],
]);

/** Joins a module and its imports into one script. It sees `files` alone, never the disk. */
export async function compileModule(files: Files, entry: string): Promise<CompiledModule> {
  const { outputFiles } = await build({
    entryPoints: [`./${bundlePath(entry)}`],
    outfile: "agent.js",
    write: false,
    bundle: true,
    format: "cjs",
    target: "es2022",
    sourcemap: "external",
    sourcesContent: false,
    legalComments: "none",
    tsconfigRaw: {},
    logLevel: "silent",
    plugins: [filesPlugin(files)],
  }).catch((error: BuildFailure) => {
    if (!error.errors?.length) throw error;
    const [{ location, text }] = error.errors;
    const place = location
      ? `${withoutNamespace(location.file)}:${location.line}:${location.column + 1}: `
      : "";
    throw new SubmissionError("invalid", place + text);
  });
  const [map, script] = outputFiles;
  return {
    code: script.text,
    locate: (stack) => locate(stack, new SourceMap(JSON.parse(map.text))),
  };
}

const withoutNamespace = (file: string) => file.replace(`${NAMESPACE}:`, "");

function filesPlugin(files: Files): Plugin {
  return {
    name: NAMESPACE,
    setup(esbuild) {
      esbuild.onResolve({ filter: /.*/ }, ({ path, importer }) => {
        const wanted = bundlePath(posix.join(posix.dirname(importer), path));
        const spellings = [wanted, wanted.replace(/\.([mc]?)js$/, ".$1ts")];
        for (const extension of LOADERS.keys())
          spellings.push(wanted + extension, posix.join(wanted, `index${extension}`));
        const found = /^\.\.?(\/|$)/.test(path) && spellings.find((name) => files.has(name));
        if (found) return { path: found, namespace: NAMESPACE };
        return {
          errors: [
            { text: `cannot import "${path}": an agent can import only its bundle's own files` },
          ],
        };
      });
      esbuild.onLoad({ filter: /.*/, namespace: NAMESPACE }, ({ path }) => {
        const loader = LOADERS.get(posix.extname(path));
        if (loader) return { contents: files.get(path), loader };
        return {
          errors: [{ text: `cannot import ${path}: it is not code or JSON; use context.readFile` }],
        };
      });
    },
  };
}

function locate(stack: string, map: SourceMap): string[] {
  return [...stack.matchAll(new RegExp(`${MODULE_URL}:(\\d+):(\\d+)`, "g"))].flatMap(
    ([, line, column]) => {
      // The sandbox puts one line before the script.
      const found = map.findEntry(Number(line) - 2, Number(column) - 1);
      if (!("originalSource" in found)) return [];
      const file = withoutNamespace(decodeURIComponent(found.originalSource));
      return `${file}:${found.originalLine + 1}:${found.originalColumn + 1}`;
    },
  );
}
