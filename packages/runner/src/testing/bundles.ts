import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { Game } from "@redoubt/arenas";
import { installedPath, readScenario } from "@redoubt/sim-core";
import { folderWith } from "@redoubt/sim-core/testing/folders";
import { evaluate, readBundle, runOf } from "../index.ts";

/** A folder with a module bundle whose entry is `code`. */
export function moduleBundle(code, manifest = {}, files = {}) {
  return folderWith({
    "submission.json": { name: "test", entry: "agent.ts", ...manifest },
    "agent.ts": code,
    ...files,
  });
}

/** An entry that runs `body` in every call of `act`, and then sleeps. */
export const acting = (body, top = "") => `${top}
export default function createAgent(context) {
  let tick = -1;
  return { act(observation, mask) {
    tick++; ${body};
    return context.layout.sleep;
  } };
}`;

export const SHORT_GAME = { extends: "cage4", phaseTicks: [10, 10, 10] };

export async function run(
  folder,
  { episodes = 3, seed = 0, scenario = SHORT_GAME, limits = {}, ...options } = {},
) {
  const { match } = await Game.open(readScenario(scenario));
  return evaluate(await readBundle(folder), runOf(match, seed, episodes, limits), options);
}

const works = (program, ...args) => spawnSync(program, args).status === 0;

/** Where Debian puts it: an ordinary user's PATH has no /usr/sbin. */
export const programPath = (name) => [`/usr/sbin/${name}`, `/usr/bin/${name}`].find(existsSync);

export const PYTHON = process.env.REDOUBT_TEST_PYTHON ?? "python3";
export const ONNX_PYTHON = process.env.REDOUBT_TEST_ONNX_PYTHON ?? PYTHON;
export const CHROMIUM = process.env.REDOUBT_TEST_CHROMIUM ?? "/usr/bin/chromium";
export const FIREFOX = process.env.REDOUBT_TEST_FIREFOX ?? "/usr/bin/firefox-esr";
const NEEDS = {
  bubblewrap: () => works("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"),
  python: () => works(PYTHON, "-c", "import numpy, gymnasium"),
  onnxruntime: () => works(ONNX_PYTHON, "-c", "import onnx, onnxruntime"),
  "native backend": () =>
    works(
      process.execPath,
      "-e",
      "require('module').createRequire(process.argv[1])('@tensorflow/tfjs-node')",
      installedPath(".native/"),
    ),
  chromium: () => works(CHROMIUM, "--version"),
  firefox: () => works(FIREFOX, "--version"),
  "redis-server": () => works("redis-server", "--version"),
  ...Object.fromEntries(
    [
      "nginx",
      "sshd",
      "exim4",
      "dovecot",
      "socat",
      "vsftpd",
      "dnsmasq",
      "java",
      "script",
      "openssl",
    ].map((name) => [name, () => programPath(name) !== undefined]),
  ),
  clang: () => works("clang", "--version") && existsSync("/usr/lib/wasm32-wasi"),
  libpng: () => existsSync(installedPath(".native/libpng.wasm")),
  linux: () => process.platform === "linux",
};

/** `describe`, or if the machine lacks one of these, a skip that says so. CI allows no skip. */
export function describeWith(...needs) {
  const missing = needs.filter((need) => !NEEDS[need]());
  if (missing.length === 0) return describe;
  const message = `needs ${missing.join(" and ")}; see "Tests" in docs/architecture.md`;
  if (process.env.REDOUBT_TEST_ALL) throw new Error(message);
  return (title, body) => {
    process.stderr.write(`Skipped "${title}": it ${message}\n`);
    describe.skip(title, body);
  };
}
