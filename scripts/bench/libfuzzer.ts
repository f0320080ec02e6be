// cJSON, from Debian's sources, with its own harness and dictionary: `mutator` beside libFuzzer.

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fetchSources } from "../libpng/debian-sources.js";
import { command, folder, whole } from "./measuring.ts";

const EPISODES = 25;
const RUNS = EPISODES * 10_000;

/** Of the children that have ended, and of theirs. */
function childSeconds(): number {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ");
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

async function runsPerCpuSecond(fuzz: () => unknown): Promise<string> {
  const before = childSeconds();
  await fuzz();
  return whole(RUNS / (childSeconds() - before));
}

function run(line: string) {
  const [program, ...args] = line.split(" ");
  return spawnSync(program, args, { cwd: folder, encoding: "utf8" });
}

export async function besideLibFuzzer(): Promise<string> {
  const [cjson] = fetchSources(folder, "cjson");
  const sources = `${cjson}/fuzzing/cjson_read_fuzzer.c ${cjson}/cJSON.c`;
  const dictionary = `${cjson}/fuzzing/json.dict`;
  if (run(`clang -O1 -fno-inline -fsanitize=fuzzer,address ${sources} -o native`).status !== 0)
    return "skipped: install clang and libclang-rt-dev";
  await command(`target ${sources} --dict ${dictionary} --out cjson`);
  mkdirSync(join(folder, "theirs"));

  const flags = `--scenario cjson/scenario.json --episodes ${EPISODES} --workers 1 --out ours`;
  const ours = await runsPerCpuSecond(() => command(`evaluate mutator ${flags}`));
  const theirs = await runsPerCpuSecond(() =>
    run(`./native -runs=${RUNS} -seed=1 -max_len=1024 -dict=${dictionary} theirs`),
  );
  // The native build judges both corpora.
  const edges = (corpus: string) =>
    run(`./native -runs=0 ${corpus}`).stderr.match(/DONE +cov: (\d+)/)?.[1];
  return `${ours} runs/CPU s and ${edges("ours/corpus")} edges; libFuzzer: ${theirs} and ${edges("theirs")}`;
}
