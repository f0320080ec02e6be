import type { DecisionRows } from "@redoubt/sim-core";
import type { Tensor } from "@tensorflow/tfjs-core";
import { type TensorFlow, viewOf } from "../kernels/kernels.ts";
import { dense, pool } from "../kernels/layers.ts";
import type { DifferentiableModel, Objective } from "./model.ts";
import { type Perceptron, POOLING_SCALE, partsOf } from "./perceptron-weights.ts";
import { Recurrence, type Span } from "./recurrence.ts";

/** What the layers of one pass hold. WASM has 2 GB in all, and never gives any back. */
export const PASS_BYTES = 16 * 2 ** 20;

/** A pass's constants: the features, and for each row its own number and that of its decision. */
type PassInputs = { features: Tensor; selves?: Tensor; owners?: Tensor };

export class PerceptronModel implements DifferentiableModel {
  readonly width: number;
  private tensors: Record<string, Tensor> = {};
  private recurrence: Recurrence;
  private outputs = new Float32Array(0);

  constructor(
    private readonly tf: TensorFlow,
    private weights: Perceptron,
  ) {
    this.width = Math.max(...weights.sizes);
    this.parameters = weights.parameters;
    this.recurrence = this.newRecurrence();
  }

  get parameters(): Float32Array {
    return this.weights.parameters;
  }

  set parameters(parameters: Float32Array) {
    this.tf.dispose(this.tensors);
    this.weights = { ...this.weights, parameters };
    this.tensors = {};
    for (const { name, shape, values } of partsOf(this.weights))
      this.tensors[name] = this.tf.tensor(values, shape);
  }

  resetMemory(): void {
    this.recurrence = this.newRecurrence();
  }

  forward(rows: DecisionRows, first = 0): Float32Array {
    const { sizes, memory = 0 } = this.weights;
    const { bounds, count } = rows;
    const rowCells = sizes.reduce((sum, size) => sum + size, memory && 3 * memory + sizes[1]);
    const most = PASS_BYTES / 4 / rowCells;
    const width = sizes[sizes.length - 1];
    const length = (rows.rows - bounds[first]) * width;
    if (length > this.outputs.length) this.outputs = new Float32Array(Math.ceil(1.5 * length));
    for (let start = first, end = first + 1; start < count; start = end++) {
      while (end < count && bounds[end + 1] - bounds[start] <= most) end++;
      const span = { rows, first: start, end };
      const remember = (gates: Tensor) => this.recall(this.recurrence, span, gates);
      this.tf.tidy(() => {
        const outputs = this.applyLayers(this.inputsOf(span), span, remember);
        this.outputs.set(viewOf(this.tf, outputs), (bounds[start] - bounds[first]) * width);
      });
    }
    return this.outputs.subarray(0, length);
  }

  gradient(rows: DecisionRows, objective: Objective): Float32Array {
    const { tf } = this;
    const span = { rows, first: 0, end: rows.count };
    const lossOf = tf.customGrad((given) => {
      const outputs = given as Tensor;
      const { loss, gradient } = objective(viewOf(tf, outputs));
      return { value: tf.scalar(loss), gradFunc: () => tf.tensor(gradient, outputs.shape) };
    });
    const remember = tf.customGrad((given) => {
      const { shape, size } = given as Tensor;
      const slopes = new Float32Array(size);
      const gradFunc = (byValue: Tensor) =>
        tf.tensor(this.newRecurrence().backward(span, slopes, viewOf(tf, byValue)), shape);
      return { value: this.recall(this.newRecurrence(), span, given as Tensor, slopes), gradFunc };
    });
    const parameters = new Float32Array(this.parameters.length);
    const parts = partsOf({ ...this.weights, parameters });
    tf.tidy(() => {
      const inputs = this.inputsOf(span);
      const loss = () => lossOf(this.applyLayers(inputs, span, remember));
      for (const [index, gradient] of tf.grads(loss)(Object.values(this.tensors)).entries())
        parts[index].values.set(viewOf(tf, gradient));
    });
    return parameters;
  }

  [Symbol.dispose](): void {
    this.tf.dispose(this.tensors);
  }

  private applyLayers(inputs: PassInputs, span: Span, remember: (gates: Tensor) => Tensor): Tensor {
    const { tf, tensors } = this;
    const { sizes, memory, pooling } = this.weights;
    const { features, selves, owners } = inputs;
    const part = (name: string) => ({
      weights: tensors[`${name}.weight`],
      bias: tensors[`${name}.bias`],
    });

    let x = features;
    for (let layer = 0; layer + 1 < sizes.length; layer++) {
      const own = { ...part(`layers.${layer}`), relu: layer + 2 < sizes.length };
      if (layer === 1 && memory) {
        const recalled = remember(dense(tf, { x, ...part("memory.in") }));
        x = dense(tf, { x: recalled, ...part("memory.out"), bias: x, owners: selves, relu: true });
      }
      if (layer === 1 && pooling && owners) {
        // Each decision gets a bias of its own.
        const sums = pool(tf, { x, owners, count: span.end - span.first }, POOLING_SCALE);
        const bias = dense(tf, { x: sums, ...part("pooling"), bias: own.bias });
        x = dense(tf, { x, ...own, bias, owners });
      } else x = dense(tf, { x, ...own });
    }
    return x;
  }

  private inputsOf({ rows: { features, bounds, inputs }, first, end }: Span): PassInputs {
    const { tf } = this;
    const { memory, pooling } = this.weights;
    const [start, count] = [bounds[first], bounds[end] - bounds[first]];
    const indices = (fill: (into: Int32Array) => void) => {
      const values = new Int32Array(count);
      fill(values);
      return tf.tensor1d(values, "int32");
    };
    const numberRows = (into: Int32Array) => {
      for (let row = 0; row < count; row++) into[row] = row;
    };
    const numberDecisions = (into: Int32Array) => {
      for (let decision = first, row = 0; decision < end; decision++)
        while (start + row < bounds[decision + 1]) into[row++] = decision - first;
    };
    return {
      features: tf.tensor(features.subarray(start * inputs, bounds[end] * inputs), [count, inputs]),
      selves: memory ? indices(numberRows) : undefined,
      owners: pooling ? indices(numberDecisions) : undefined,
    };
  }

  private recall(from: Recurrence, span: Span, gates: Tensor, slopes?: Float32Array): Tensor {
    const values = from.forward(span, viewOf(this.tf, gates), slopes);
    return this.tf.tensor(values, [gates.shape[0], this.weights.memory as number]);
  }

  private newRecurrence(): Recurrence {
    return new Recurrence(this.weights.memory ?? 0);
  }
}
