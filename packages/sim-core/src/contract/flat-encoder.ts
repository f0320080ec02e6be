import { lengthOf } from "../batch/buffers.ts";
import { InputError } from "../input/errors.ts";
import type { AgentSpec, ArraySpec, EnvironmentSpec } from "./batch.ts";
import { MASKED } from "./decision-rows.ts";
import type { Encoder, Encoding, Legend } from "./encoder.ts";

/** Every side has it, whether or not its arena says so. */
export const flatEncoding: Encoding = { name: "flat", createEncoder: flatEncoder };

/** Unamplified, a rare cell barely stirs the hidden units, and the policy hardly learns to act on it. */
const RARE_GAIN = 16;

/** One row: the whole observation, with a choice for each action. It remembers nothing. */
function flatEncoder({ agents }: EnvironmentSpec): Encoder {
  const inputs = lengthOf(agents[0].observation);
  const [choices] = agents[0].action.sizes;
  for (const { observation, action } of agents) {
    if (action.type !== "discrete")
      throw new InputError("the flat network needs an arena with discrete actions");
    if (lengthOf(observation) !== inputs || action.sizes[0] !== choices) {
      throw new InputError(
        "the flat network needs agents of one size; add a wrapper that pads them",
      );
    }
  }
  const scalingOf = new Map(agents.map((agent) => [agent, scalingFor(agent.observation)]));

  return {
    inputs,
    choices,
    // The last of the challenge's defenders is the one that has no padding.
    describe: () => legendOf(agents[agents.length - 1]),
    forSeat(agent, observation, mask) {
      const { scales, scaled } = scalingOf.get(agent) as ReturnType<typeof scalingFor>;
      const actions = new Int32Array(choices);
      const offer = () => {
        for (let action = 0; action < choices; action++)
          actions[action] = mask[action] === 1 ? action : MASKED;
      };
      const isFixed = agent.action.mask.fixed;
      offer();
      return {
        encode(into) {
          if (!isFixed) offer();
          const row = into.add(1);
          const { features } = into;
          features.set(observation, row * inputs);
          for (const cell of scaled)
            features[row * inputs + cell] = observation[cell] * scales[cell];
          into.actions.set(actions, row * choices);
        },
      };
    },
  };
}

function legendOf({ name, observation, action }: AgentSpec): Legend {
  const features = Object.entries(observation.fields).flatMap(([field, { length }]) =>
    Array.from({ length }, (_, cell) => `${field}[${cell}]`),
  );
  return {
    row: `One agent's whole observation. The names are those in the layout of ${name}`,
    features,
    choices: action.labels,
    scales: scalingFor(observation).scales,
  };
}

/** What brings each cell within -1 to 1, and then amplifies the rare ones. */
function scalingFor(observation: ArraySpec) {
  const scales = new Float32Array(lengthOf(observation)).fill(1);
  for (const { offset, length, high, low = 0, isRare } of Object.values(observation.fields)) {
    scales.fill((isRare ? RARE_GAIN : 1) / Math.max(1, high, -low), offset, offset + length);
  }
  return { scales, scaled: [...scales.keys()].filter((cell) => scales[cell] !== 1) };
}
