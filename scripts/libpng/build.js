// Builds the target of FuzzLibPNG-v0 into .native/, from Debian's sources of libpng and zlib.
// JavaScript, since Node strips no types inside node_modules, where an installed copy runs.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fetchSources } from "./debian-sources.js";

const NEEDS = "apt-get install clang lld wasi-libc libclang-rt-dev-wasm32 dpkg-dev";
const LIBPNG = [
  "png",
  "pngerror",
  "pngget",
  "pngmem",
  "pngread",
  "pngrio",
  "pngrtran",
  "pngrutil",
  "pngset",
  "pngtrans",
];
const ZLIB = ["adler32", "crc32", "inffast", "inflate", "inftrees", "zutil"];
/** WebAssembly has no setjmp, and a target has no files or clock. */
const UNSUPPORTED =
  /^#define PNG_(SETJMP|STDIO|CONSOLE_IO|CONVERT_tIME|SIMPLIFIED\w*|WRITE\w*)_SUPPORTED$/gm;

const pathOf = (/** @type {string} */ relative) => join(import.meta.dirname, relative);
using scratch = mkdtempDisposableSync(join(tmpdir(), "redoubt-libpng-"));
const folder = scratch.path;

/** @param {string} program @param {string[]} args */
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });

try {
  const [libpng, zlib] = fetchSources(folder, "libpng1.6", "zlib");
  const settings = readFileSync(join(folder, libpng, "scripts/pnglibconf.h.prebuilt"), "utf8");
  writeFileSync(join(folder, libpng, "pnglibconf.h"), settings.replace(UNSUPPORTED, ""));
  mkdirSync(pathOf("../../.native"), { recursive: true });
  const sources = [
    pathOf("harness.c"),
    ...LIBPNG.map((name) => `${libpng}/${name}.c`),
    ...ZLIB.map((name) => `${zlib}/${name}.c`),
  ];
  run("clang", "--target=wasm32-wasi", "-c", "-O1", "-w", "-I", libpng, "-I", zlib, ...sources);
  // Linked with no -O, or clang would run any wasm-opt that it finds, which drops the functions' names.
  const objects = sources.map((source) => `${basename(source, ".c")}.o`);
  run(
    "clang",
    "--target=wasm32-wasi",
    "-mexec-model=reactor",
    "-Wl,--stack-first",
    "-o",
    pathOf("../../.native/libpng.wasm"),
    ...objects,
  );
  console.log(`FuzzLibPNG-v0 is ready, from ${libpng}.`);
} catch (error) {
  console.error(`${/** @type {Error} */ (error).message}\nThis needs Debian, and: ${NEEDS}`);
  process.exitCode = 1;
}
