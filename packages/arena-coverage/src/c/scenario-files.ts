import { statSync } from "node:fs";
import { basename } from "node:path";
import { checkWholeNumber, InputError, readTextFile } from "@redoubt/sim-core";
import { loadScenario, MAX_TOKENS } from "../scenario.ts";
import { MAX_INPUT_BYTES } from "../target/contract.ts";
import { parseDictionary } from "./afl-dictionary.ts";
import { type Compiler, compileHarness } from "./clang.ts";

export interface HarnessOptions extends Compiler {
  /** The path of an AFL dictionary. */
  dictionary?: string;
  inputSize: number;
}

/** A token as a person would write it in a scenario. */
function spell(token: Uint8Array): string | number[] {
  const text = Buffer.from(token).toString("latin1");
  return /^[ -~]+$/.test(text) ? text : [...token];
}

/** Builds a libFuzzer harness. The scenario that it returns has been loaded once, and names the module `file`. */
export async function scenarioOfHarness(
  sources: readonly string[],
  file: string,
  { dictionary, inputSize, ...compiler }: HarnessOptions,
) {
  checkWholeNumber("the input size", inputSize, 1, MAX_INPUT_BYTES);
  for (const source of sources) {
    if (!source.endsWith(".c") || !statSync(source, { throwIfNoEntry: false })?.isFile())
      throw new InputError(`${source}: is not a C file; give paths that end in .c`);
  }
  const tokens =
    dictionary === undefined
      ? []
      : parseDictionary(readTextFile(dictionary), dictionary).map(spell);
  if (tokens.length > MAX_TOKENS)
    throw new InputError(`${dictionary}: is over the limit of ${MAX_TOKENS} tokens`);

  const module = await compileHarness(sources, compiler);
  const data = { target: { base64: module.toBase64() }, inputSize, tokens };
  const { functions } = (await loadScenario({ data, source: sources[0] })).openHarness().target;
  const scenario = {
    description: `The libFuzzer harness ${basename(sources[0])}`,
    arena: "coverage",
    ...data,
    target: { $file: file },
  };
  return { module, scenario, functions: functions.length, tokens: tokens.length };
}
