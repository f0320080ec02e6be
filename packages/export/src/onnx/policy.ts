import { chooseGame, type RunChoice } from "@redoubt/league";
import { architectureOf, encoderFor, type Perceptron, partsOf, perceptron } from "@redoubt/policy";
import { type Bundle, checkFit, readPolicy } from "@redoubt/runner";
import { InputError } from "@redoubt/sim-core";
import { encodeOnnx, type OnnxModel } from "./model-file.ts";

/** A policy's network, with what its rows, inputs and outputs stand for in the chosen game. */
export async function onnxOfPolicy(bundle: Bundle, choice: RunChoice): Promise<Uint8Array> {
  const { manifest } = bundle;
  const { name, arena, wrappers } = manifest;
  if (!("policy" in manifest))
    throw new InputError(`${name} is a program, and only a trained policy has a network`);
  const { policy } = await readPolicy(bundle, manifest.policy);
  if (architectureOf(policy) !== perceptron)
    throw new InputError(`${name} is not a perceptron, the only model that can be written as ONNX`);
  if ((policy as Perceptron).memory || (policy as Perceptron).pooling)
    throw new InputError(`${name} has memory or pooling, which cannot be written as ONNX`);

  const { game } = await chooseGame(choice, bundle);
  checkFit(bundle, game);
  const encoder = encoderFor(policy, game.side, game.createBatch(1, wrappers).spec);
  const { scales, ...legend } = encoder.describe?.() ?? {};
  const { network, exploration } = policy;
  const hasLogits = exploration === undefined;
  const choices = hasLogits ? "logits" : "action_values";
  const draw = hasLogits
    ? "draws one from the softmax of their logits"
    : `takes the one of highest value, or with probability ${exploration} any`;
  const about = { network, arena, scenario: game.match.scenario.name, wrappers, ...legend };

  return encodeOnnx({
    name,
    description:
      `The network of the Redoubt policy ${name}. A decision has one or more rows. ` +
      `Of all its rows' allowed choices together, the policy ${draw}.`,
    metadata: Object.fromEntries(
      Object.entries(about).map(([key, value]) => [
        key,
        typeof value === "string" ? value : JSON.stringify(value),
      ]),
    ),
    inputs: [
      { name: "features", width: encoder.inputs, meaning: 'See "features" in the metadata' },
    ],
    outputs: [
      { name: choices, width: encoder.choices, meaning: 'See "choices" in the metadata' },
      // Q-learning never trains that output.
      ...(hasLogits
        ? [{ name: "value", width: 1, meaning: "Its share of the state's value" }]
        : []),
    ],
    ...graphOf(policy as Perceptron, scales, hasLogits ? [choices, "value"] : [choices]),
  });
}

/** The last layer is cut in two heads: a column for each choice, and one for the value. */
function graphOf(weights: Perceptron, scales: Float32Array | undefined, heads: string[]) {
  const constants: OnnxModel["constants"] = [];
  const nodes: OnnxModel["nodes"] = [];
  const apply = (operator: string, input: string, output: string, given: typeof constants = []) => {
    constants.push(...given);
    nodes.push({ operator, inputs: [input, ...given.map(({ name }) => name)], output });
    return output;
  };

  let flow = "features";
  if (scales)
    flow = apply("Mul", flow, "scaled", [
      { name: "scales", shape: [scales.length], values: scales },
    ]);
  const parts = partsOf(weights);
  for (let layer = 0; parts.length > 2; layer++) {
    const sums = apply("Gemm", flow, `layers.${layer}.sums`, parts.splice(0, 2));
    flow = apply("Relu", sums, `layers.${layer}`);
  }
  const [width] = weights.sizes.slice(-1);
  for (const head of heads) {
    const isValue = head === "value";
    const columns = parts.map(({ name, shape, values }) => ({
      name: `${name}.${head}`,
      shape: shape.with(-1, isValue ? 1 : width - 1),
      values: values.filter((_, cell) => (cell % width === width - 1) === isValue),
    }));
    apply("Gemm", flow, head, columns);
  }
  return { constants, nodes };
}
