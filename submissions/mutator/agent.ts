import type { Agent, AgentContext } from "redoubt";
import { createMutator } from "./mutations.ts";

/** Long enough for a parser to look past its header. */
const FIRST_LENGTH = 48;

/** AFL's classes of counts, as bits: 1, 2, 3, 4 to 7, 8 to 15, 16 to 31, 32 to 127, and more. */
const CLASSES = Uint8Array.from(
  { length: 256 },
  (_, count) => 1 << [2, 3, 4, 8, 16, 32, 128, 256].findIndex((limit) => count < limit),
);

/** Tries the seeds first. Keeps each input that takes a new transition, or one a new number of times, and mutates those. */
export default function createAgent({
  layout,
  random,
}: AgentContext<"coverage">): Agent<"coverage"> {
  const { inputSize, eof, tokens, fields } = layout;
  const mutate = createMutator(layout, random);
  const seen = new Uint8Array(256 * 256);
  const action = new Int32Array(inputSize);
  let input: number[] = Array(Math.min(inputSize, FIRST_LENGTH)).fill(tokens.length);
  const corpus = [{ input, reach: 0 }];
  const seeds = layout.corpus.values().map((seed) => [...seed]);
  const pick = () => corpus[Math.floor(random() * corpus.length)];

  return {
    act(observation) {
      const reach = observation[fields.length.offset];
      let isNew = false;
      for (let index = 0; index < reach; index++) {
        const entry = observation[fields.entries.offset + index];
        isNew ||= (seen[entry >> 8] & CLASSES[entry & 255]) === 0;
        seen[entry >> 8] |= CLASSES[entry & 255];
      }
      if (isNew) corpus.push({ input, reach });

      // The best of a few, since inputs that reach further have more beside them to find.
      let parent = pick();
      while (random() < 0.7) {
        const rival = pick();
        if (rival.reach > parent.reach) parent = rival;
      }
      input = seeds.next().value ?? mutate(parent.input, pick().input);
      action.set(input);
      if (input.length < inputSize) action[input.length] = eof;
      return action;
    },
  };
}
