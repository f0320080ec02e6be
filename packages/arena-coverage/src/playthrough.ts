import { InputError, type Playthrough } from "@redoubt/sim-core";
import type { Dictionary } from "./dictionary.ts";
import { CoverageGym } from "./gym.ts";
import { showFault, showInput } from "./recording.ts";
import type { Harness } from "./scenario.ts";

const hexOf = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");

/** An action may stop short of the input size, as if the rest were EOF. */
function padded(action: unknown, { inputSize, eof }: Dictionary): number[] {
  if (!Array.isArray(action) || action.length > inputSize)
    throw new InputError(`an action is a list of up to ${inputSize} dictionary indices`);
  return [...action, ...Array(inputSize - action.length).fill(eof)];
}

export function playByHand(harness: Harness): Playthrough {
  const { dictionary } = harness;
  const { tokens, inputSize, eof } = dictionary;
  const gym = new CoverageGym(harness);
  let runs = 0;
  let summary = "Nothing was run.";

  return {
    help: [
      `Up to ${inputSize} dictionary indices, such as: ${[1, 2, 3].map((byte) => tokens.length + byte).join(" ")}`,
    ],
    isOver: false,
    describe: () => [
      ...tokens.map((token, index) => `${index}: ${showInput(hexOf(token))}`),
      `${tokens.length} to ${eof - 1}: the bytes 0 to 255`,
      `${eof}: the end of the input`,
    ],
    names: () => [],
    parse: (words) =>
      words
        .flatMap((word) => word.split(",").filter(Boolean))
        .map((word) => (/^\d+$/.test(word) ? Number(word) : word)),
    step(action) {
      const { reward, done, info } = gym.step(padded(action, dictionary));
      const { status, fault, inputData, totalCoverage: total } = info;
      summary = `Runs: ${++runs}. Distinct transitions: ${total.transitions}. Paths: ${total.paths}. Traps: ${total.crashes}.`;
      const why = fault && showFault(fault);
      const stories = {
        ok: `${reward} transitions, on ${done ? "a path that was taken before, so done" : "a new path"}`,
        trap: `it trapped (${why}), which loses its coverage, so done`,
        limit: `it passed a limit (${why}), which loses its coverage, so done`,
      };
      return {
        result: { reward, done, status },
        story: [`${runs}. ${showInput(hexOf(inputData))}: +${reward}`, `   ${stories[status]}`],
      };
    },
    summarise: () => [summary],
  };
}
