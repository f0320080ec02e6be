import { type Perceptron, POOLING_SCALE, partsOf } from "@redoubt/policy";
import type { OnnxModel } from "./model-file.ts";

type Constant = OnnxModel["constants"][number];

/** The columns from `first` up to `end`. */
function columnsOf({ name, shape, values }: Constant, first: number, end: number): Constant {
  const width = shape[shape.length - 1];
  return {
    name: `${name}.${first}`,
    shape: shape.with(-1, end - first),
    values: values.filter((_, cell) => cell % width >= first && cell % width < end),
  };
}

/** The last layer is cut in two heads: a column for each choice, and one for the value. */
export function graphOf(weights: Perceptron, scales: Float32Array | undefined, heads: string[]) {
  const { sizes, memory = 0, pooling } = weights;
  const parts = Object.fromEntries(partsOf(weights).map((part) => [part.name, part]));
  const constants: OnnxModel["constants"] = [];
  const nodes: OnnxModel["nodes"] = [];
  function apply(
    operator: string,
    operands: (string | Constant)[],
    output = `node${nodes.length}`,
  ) {
    constants.push(...operands.filter((each) => typeof each !== "string"));
    const inputs = operands.map((each) => (typeof each === "string" ? each : each.name));
    nodes.push({ operator, inputs, output });
    return output;
  }
  const filled = (name: string, shape: number[], value: number) => ({
    name,
    shape,
    values: new Float32Array(shape[0]).fill(value),
  });

  function remember(hidden: string): string {
    const [gates, candidates] = [0, memory].map((first) => {
      const given = [parts["memory.in.weight"], parts["memory.in.bias"]];
      return apply("Gemm", [
        hidden,
        ...given.map((part) => columnsOf(part, first, first + memory)),
      ]);
    });
    const change = apply("Mul", [apply("Sigmoid", [gates]), apply("Sub", [candidates, "memory"])]);
    const next = apply("Add", ["memory", change], "next_memory");
    return apply("Relu", [apply("Gemm", [next, parts["memory.out.weight"], hidden])]);
  }

  /** As a product with a row of equal weights, of which there is one for each row. */
  function pool(hidden: string): string {
    const equal = [filled("zeros", [sizes[1], 1], 0), filled("share", [1], POOLING_SCALE)];
    return apply("MatMul", [apply("Transpose", [apply("Gemm", [hidden, ...equal])]), hidden]);
  }

  let flow = "features";
  if (scales)
    flow = apply("Mul", [flow, { name: "scales", shape: [scales.length], values: scales }]);
  for (let layer = 0; layer + 1 < sizes.length; layer++) {
    if (layer === 1 && memory > 0) flow = remember(flow);
    const [input, pooled] = [flow, layer === 1 && pooling ? pool(flow) : undefined];
    const sumsOf = (first: number, end: number, output?: string) => {
      const part = (name: string) => columnsOf(parts[name], first, end);
      const own = part(`layers.${layer}.bias`);
      const bias = pooled ? apply("Gemm", [pooled, part("pooling.weight"), own]) : own;
      return apply("Gemm", [input, part(`layers.${layer}.weight`), bias], output);
    };
    const width = sizes[layer + 1];
    if (layer + 2 < sizes.length) flow = apply("Relu", [sumsOf(0, width)]);
    else {
      sumsOf(0, width - 1, heads[0]);
      if (heads.length > 1) sumsOf(width - 1, width, heads[1]);
    }
  }
  return { constants, nodes };
}
