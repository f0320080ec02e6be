import { aflRunsPerSecond } from "./afl.ts";
import { besideLibFuzzer } from "./libfuzzer.ts";
import type { LibraryCase } from "./library.ts";
import { type Benchmarks, libraryRun, pythonSteps, timed, whole, withPython } from "./measuring.ts";

const TOY = "FuzzSimpleLoop-v0";
let afl: number | undefined;

function onToy(runs: number): string {
  return `${whole(runs)} runs/s${afl ? `, ${(runs / afl).toFixed(1)}× AFL++` : ""}`;
}

const toy = (agent: LibraryCase["agent"], episodes: number) => async () =>
  onToy((await libraryRun({ agent, scenario: TOY, episodes })).steps);

const python = (size: number, rounds: number) =>
  withPython(async () => onToy(await pythonSteps(TOY, size, rounds)));

export const COVERAGE: Benchmarks = {
  "coverage, AFL++": async () => {
    afl = aflRunsPerSecond();
    return afl ? `${whole(afl)} runs/s` : "skipped: install afl++ and clang";
  },
  "coverage, mutator": toy("mutator", 112),
  "coverage, random inputs": toy("random-inputs", 208),
  "coverage, gym.step": toy("gym", 2000),
  "coverage, Python, one environment": python(1, 20),
  "coverage, Python, batch of 256": python(256, 4),
  "coverage, mutator on LodePNG": async () => {
    const options = { agent: "mutator", scenario: "FuzzLodePNG-v0", episodes: 8 } as const;
    return `${whole((await libraryRun(options)).steps)} runs/s`;
  },
  "coverage, cJSON beside libFuzzer": besideLibFuzzer,
  "coverage, evaluate mutator": timed("evaluate mutator"),
};
