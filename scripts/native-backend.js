// Builds TensorFlow's native backend into .native/, for Linux machines on which npm could not
// download it. Needs micromamba, Python, make and a C++ compiler.
// JavaScript, since Node strips no types inside node_modules, where an installed copy runs.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const NAME = "@tensorflow/tfjs-node";
const root = dirname(import.meta.dirname);
const folder = join(root, ".native");
const library = join(folder, "libtensorflow");
const binding = join(folder, "node_modules", NAME);
const { optionalDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** @param {string} cwd @param {string} program @param {string[]} args */
function run(cwd, program, ...args) {
  try {
    execFileSync(program, args, { cwd, stdio: ["ignore", "ignore", "inherit"] });
  } catch (error) {
    const isMissing = /** @type {NodeJS.ErrnoException} */ (error).code === "ENOENT";
    console.error(
      `${program} ${isMissing ? "is not installed" : "failed"}; training will use WASM.`,
    );
    // Half a build must not hide a backend that npm installs later.
    rmSync(join(folder, "node_modules"), { recursive: true, force: true });
    process.exit(1);
  }
}

mkdirSync(folder, { recursive: true });
if (!existsSync(join(library, "lib/libtensorflow.so"))) {
  const packages = ["libtensorflow=2.15.0=cpu*", "libstdcxx-ng=12"];
  run(folder, "micromamba", "create", "-y", "-q", "-p", library, "-c", "conda-forge", ...packages);
}

// Its install script is what would download the library.
const wanted = `${NAME}@${optionalDependencies[NAME]}`;
run(folder, "npm", "install", "--prefix", folder, "--ignore-scripts", "--loglevel=error", wanted);
rmSync(join(binding, "deps"), { recursive: true, force: true });
mkdirSync(join(binding, "deps"));
for (const part of ["include", "lib"])
  symlinkSync(join(library, part), join(binding, "deps", part));

const builder = createRequire(join(binding, "package.json")).resolve(
  "@mapbox/node-pre-gyp/bin/node-pre-gyp",
);
run(binding, process.execPath, builder, "rebuild", "--build-from-source", "--loglevel=error");
console.log("The native backend is ready.");
