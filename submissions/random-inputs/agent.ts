import type { Agent, AgentContext } from "redoubt";

/** Draws each entry uniformly from the dictionary. What follows an EOF is never read, and is not drawn. */
export default function createAgent({
  layout,
  random,
}: AgentContext<"coverage">): Agent<"coverage"> {
  const action = new Int32Array(layout.inputSize);
  return {
    act() {
      for (let place = 0; place < action.length; place++) {
        action[place] = random() * layout.dictSize;
        if (action[place] === layout.eof) break;
      }
      return action;
    },
  };
}
