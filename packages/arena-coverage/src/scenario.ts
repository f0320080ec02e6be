import { readdirSync, readFileSync } from "node:fs";
import {
  checkSchema,
  counted,
  fieldError,
  InputError,
  inField,
  installedPath,
  type ScenarioDocument,
  seedSchema,
  strictObject,
  unknownName,
  wholeNumber,
} from "@redoubt/sim-core";
import * as Type from "typebox";
import { createSpeller, Dictionary } from "./dictionary.ts";
import type { Finds } from "./finds.ts";
import { MAX_INPUT_BYTES } from "./target/contract.ts";
import { type Execution, Target } from "./target/target.ts";

const SHIPPED = "dist/targets/instrumented";
export const MAX_TOKENS = 4096;

const scenarioSchema = strictObject({
  // An object here is a file that the scenario reader has attached.
  target: Type.Unsafe<string | { base64: string }>({
    ...strictObject({ $file: Type.Optional(Type.String()), base64: Type.String() }),
    type: ["string", "object"],
  }),
  inputSize: wholeNumber(1, MAX_INPUT_BYTES),
  ...Type.Partial(
    Type.Object({
      tokens: Type.Array(
        Type.Unsafe<string | number[]>({
          type: ["string", "array"],
          items: wholeNumber(0, 255),
          minLength: 1,
          minItems: 1,
        }),
        { maxItems: MAX_TOKENS },
      ),
      // A folder that the scenario reader has attached.
      corpus: strictObject({
        $folder: Type.Optional(Type.String()),
        base64: Type.Array(Type.String()),
      }),
      functions: Type.Array(Type.String(), { minItems: 1, maxItems: 1000 }),
      maxSteps: wholeNumber(1, 2 ** 31 - 1),
      probeBudget: wholeNumber(1, 1e9),
      idSeed: seedSchema(),
    }),
  ).properties,
});

/** A dictionary and a running target. */
export interface Harness {
  readonly dictionary: Dictionary;
  readonly target: Target;
  /** The scenario's corpus: as bytes, and as entries of the dictionary. */
  readonly seeds: readonly Uint8Array[];
  readonly corpus: number[][];
  /** While it is set, it considers every run. */
  finds?: Finds;
  /** Its action is the numbers from `first` on. The result is valid until the next call. */
  run(actions: Int32Array, first: number): Execution;
}

export async function loadScenario({ data, source }: Pick<ScenarioDocument, "data" | "source">) {
  const scenario = checkSchema(scenarioSchema, data, source);
  const { target, functions, maxSteps = 10_000, probeBudget = 1e7, idSeed = 0 } = scenario;
  const tokens = (scenario.tokens ?? []).map((token) => Buffer.from(token));
  const files = (scenario.corpus?.base64 ?? []).map((text) => Uint8Array.fromBase64(text));
  const seeds = files.map((file) => file.subarray(0, MAX_INPUT_BYTES));
  const cut = files.filter(({ length }) => length > MAX_INPUT_BYTES).length;
  const warnings =
    cut > 0
      ? [
          `${source}: corpus: only the first ${MAX_INPUT_BYTES} bytes of ${counted(cut, "longer file")} are used`,
        ]
      : [];
  const corpus = seeds.map(createSpeller(tokens));
  const inputSize = corpus.reduce((most, { length }) => Math.max(most, length), scenario.inputSize);
  if (typeof target === "string" && functions)
    throw fieldError(source, "functions", "is only for a target of your own; leave it out");

  // Binaryen takes half a second to load, and the shipped targets were instrumented by the build.
  const pass = typeof target === "string" ? undefined : await import("./target/instrument.ts");
  const module = inField(source, "target", () => {
    const bytes =
      typeof target === "string"
        ? readShipped(target)
        : pass?.instrument(Buffer.from(target.base64, "base64"), functions);
    return new WebAssembly.Module(bytes as Uint8Array);
  });

  function openHarness(): Harness {
    const dictionary = new Dictionary(tokens, inputSize);
    const settings = { maxInputBytes: dictionary.input.length, probeBudget, idSeed };
    const running = inField(source, "target", () => new Target(module, settings));
    return {
      dictionary,
      target: running,
      seeds,
      corpus,
      run(actions, first) {
        dictionary.decode(actions, first);
        running.run(dictionary.input, dictionary.length);
        this.finds?.consider(dictionary.input, dictionary.length);
        return running;
      },
    };
  }
  // So that a target that cannot start is refused now.
  if (pass) openHarness();
  return { maxSteps, warnings, openHarness };
}

function readShipped(name: string): Uint8Array {
  const names = readdirSync(installedPath(SHIPPED)).map((file) => file.replace(".wasm", ""));
  if (!names.includes(name))
    throw new InputError(`${unknownName("target", name, names)}, or { "$file": "my-target.wasm" }`);
  return readFileSync(installedPath(`${SHIPPED}/${name}.wasm`));
}
