// What a run has found, as the files that libFuzzer and AFL++ take: one input in each.

import { hash } from "node:crypto";
import { counted, type Harvest, printable } from "@redoubt/sim-core";
import { Finds } from "./finds.ts";
import { showFault, showFunctions } from "./recording.ts";
import type { Harness } from "./scenario.ts";
import type { FunctionCoverage } from "./target/target.ts";

const FOLDERS = { ok: "corpus", trap: "crashes", limit: "limits" };
const FUNCTIONS = "functions.txt";

/** What a batch hands over: inputs in base64. */
export function gather(harness: Harness): () => string[] {
  const finds = new Finds(harness.target);
  harness.finds = finds;
  return () => {
    harness.finds = undefined;
    return finds.inputs.map((input) => input.toBase64());
  };
}

function tableOf(functions: FunctionCoverage[]): string {
  const rows = functions.map(
    ({ name, blocks, reached }) =>
      `${reached > 0 ? "reached" : "not reached"}\t${reached}/${blocks}\t${printable(name)}\n`,
  );
  return rows.join("");
}

/** Runs every input again, so that what is said of the files is true of them. */
export function harvest({ target, seeds }: Harness): Harvest {
  const finds = new Finds(target);
  const consider = (input: Uint8Array) => {
    target.run(input, input.length);
    finds.consider(input, input.length);
  };
  seeds.forEach(consider);

  return {
    folders: Object.values(FOLDERS),
    names: [FUNCTIONS],
    add(gathered) {
      for (const text of gathered as string[]) consider(Uint8Array.fromBase64(text));
    },
    finish() {
      const failing = [...finds.failing.values()].map(({ status, fault, input }) => {
        const words = [fault.kind, fault.function, hash("sha1", input).slice(0, 8)];
        const name = words.flatMap((word) => word?.replace(/[^\w-]/g, "_").slice(0, 64) ?? []);
        return { status, fault, input, file: `${FOLDERS[status]}/${name.join("-")}` };
      });
      const listOf = (wanted: string) =>
        failing
          .filter(({ status }) => status === wanted)
          .map(({ fault, file }) => ({ kind: fault.kind, function: fault.function, file }));
      const [crashes, limits] = [listOf("trap"), listOf("limit")];
      const functions = target.survey(finds.inputs);
      const corpus = finds.corpus.length;

      return {
        files: new Map<string, string | Uint8Array>([
          ...finds.corpus.map((input) => [`${FOLDERS.ok}/${hash("sha1", input)}`, input] as const),
          ...failing.map(({ file, input }) => [file, input] as const),
          [FUNCTIONS, tableOf(functions)],
        ]),
        summary: { corpus, crashes, limits, functions },
        report: (pathOf) => [
          `${counted(corpus, "input")} in ${pathOf(FOLDERS.ok)}`,
          ...(functions.length > 0 ? [`${showFunctions(functions)}: ${pathOf(FUNCTIONS)}`] : []),
          ...(crashes.length > 0 ? [] : ["No crashes"]),
          ...crashes.map((each) => `Crash: ${showFault(each)}: ${pathOf(each.file)}`),
          ...limits.map((each) => `Limit: ${showFault(each)}: ${pathOf(each.file)}`),
        ],
      };
    },
  };
}
