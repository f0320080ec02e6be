import { chooseGame, type RunChoice } from "@redoubt/league";
import { architectureOf, encoderFor, type Perceptron, perceptron } from "@redoubt/policy";
import { type Bundle, checkFit, readPolicy } from "@redoubt/runner";
import { InputError } from "@redoubt/sim-core";
import { graphOf } from "./graph.ts";
import { encodeOnnx } from "./model-file.ts";

/** A policy's network, with what its rows, inputs and outputs stand for in the chosen game. */
export async function onnxOfPolicy(bundle: Bundle, choice: RunChoice): Promise<Uint8Array> {
  const { manifest } = bundle;
  const { name, arena, wrappers } = manifest;
  if (!("policy" in manifest))
    throw new InputError(`${name} is a program, and only a trained policy has a network`);
  const { policy } = await readPolicy(bundle, manifest.policy);
  if (architectureOf(policy) !== perceptron)
    throw new InputError(`${name} is not a perceptron, the only model that can be written as ONNX`);

  const { game } = await chooseGame(choice, bundle);
  checkFit(bundle, game);
  const encoder = encoderFor(policy, game.side, game.scoredSpec(wrappers));
  const { scales, ...legend } = encoder.describe?.() ?? {};
  const { network, exploration } = policy;
  const hasLogits = exploration === undefined;
  const choices = hasLogits ? "logits" : "action_values";
  const draw = hasLogits
    ? "draws one from the softmax of their logits"
    : `takes the one of highest value, or with probability ${exploration} any`;
  const about = { network, arena, scenario: game.match.scenario.name, wrappers, ...legend };

  const { memory = 0, pooling } = policy as Perceptron;
  const remembered = (name: string, meaning: string) =>
    memory > 0 ? [{ name, width: memory, meaning }] : [];

  return encodeOnnx({
    name,
    description:
      `The network of the Redoubt policy ${name}. A decision has one or more rows. ` +
      `Of all its rows' allowed choices together, the policy ${draw}.` +
      (pooling ? " Its rows hear each other, so give one decision at a time." : ""),
    metadata: Object.fromEntries(
      Object.entries(about).map(([key, value]) => [
        key,
        typeof value === "string" ? value : JSON.stringify(value),
      ]),
    ),
    inputs: [
      { name: "features", width: encoder.inputs, meaning: 'See "features" in the metadata' },
      ...remembered(
        "memory",
        "Zeros at first, and then each row's next_memory from the agent's last decision",
      ),
    ],
    outputs: [
      { name: choices, width: encoder.choices, meaning: 'See "choices" in the metadata' },
      // Q-learning never trains that output.
      ...(hasLogits
        ? [{ name: "value", width: 1, meaning: "Its share of the state's value" }]
        : []),
      ...remembered("next_memory", "What to give as memory at the agent's next decision"),
    ],
    ...graphOf(policy as Perceptron, scales, hasLogits ? [choices, "value"] : [choices]),
  });
}
