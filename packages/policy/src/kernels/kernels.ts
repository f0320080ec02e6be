import { readFileSync } from "node:fs";
import { installedPath } from "@redoubt/sim-core";
import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import type * as core from "@tensorflow/tfjs-core";
import type { NamedAttrMap, NamedTensorMap, Tensor } from "@tensorflow/tfjs-core";

export type TensorFlow = typeof core;

/** An operation on matrices, which TensorFlow runs by its name on either backend. */
interface Kernel<Given> {
  /** In TensorFlow's standard operations: what the native backend runs, and the tests compare with. */
  standard(tf: TensorFlow, given: Given): Tensor;
  /** The shape of the result, and what follows its address in the call to `assembly/kernels.ts`. */
  fused(given: Given): { shape: number[]; operands: (Tensor | number | undefined)[] };
}

const kernel = <Given>(definition: Kernel<Given>) => definition;
const rowsOf = ({ shape }: Tensor) => shape[0];
const widthOf = ({ shape }: Tensor) => shape[1] as number;

export const KERNELS = {
  /** With `owners`, `bias` is a matrix, and they say which of its rows each row gets. */
  dense: kernel<{ x: Tensor; weights: Tensor; bias?: Tensor; owners?: Tensor; relu?: boolean }>({
    standard(tf, { x, weights, bias, owners, relu }) {
      if (!bias || !owners)
        return tf.fused.matMul({ a: x, b: weights, bias, activation: relu ? "relu" : "linear" });
      const sums = tf.add(tf.matMul(x, weights), tf.gather(bias, owners));
      return relu ? tf.relu(sums) : sums;
    },
    fused: ({ x, weights, bias, owners, relu }) => ({
      shape: [rowsOf(x), widthOf(weights)],
      operands: [x, weights, bias, owners, rowsOf(x), ...weights.shape, relu ? 1 : 0],
    }),
  }),
  weightGradient: kernel<{ x: Tensor; bySum: Tensor }>({
    standard: (tf, { x, bySum }) => tf.matMul(tf.transpose(x), bySum),
    fused: ({ x, bySum }) => ({
      shape: [widthOf(x), widthOf(bySum)],
      operands: [x, bySum, ...x.shape, widthOf(bySum)],
    }),
  }),
  reluGradient: kernel<{ byValue: Tensor; value: Tensor }>({
    // The native `step` takes six operations.
    standard: (tf, { byValue, value }) => tf.mul(byValue, tf.minimum(tf.mul(value, 1e30), 1)),
    fused: ({ byValue, value }) => ({ shape: value.shape, operands: [byValue, value, value.size] }),
  }),
  /** A row for each of `count` owners. With none, one row. */
  sumRows: kernel<{ x: Tensor; owners?: Tensor; count: number }>({
    standard: (tf, { x, owners, count }) =>
      owners
        ? tf.unsortedSegmentSum(x, owners as core.Tensor1D, count)
        : tf.matMul(tf.ones([1, rowsOf(x)]), x),
    fused: ({ x, owners, count }) => ({
      shape: [count, widthOf(x)],
      operands: [x, owners, ...x.shape, count],
    }),
  }),
  spreadRows: kernel<{ x: Tensor; owners: Tensor }>({
    standard: (tf, { x, owners }) => tf.gather(x, owners),
    fused: ({ x, owners }) => ({
      shape: [owners.size, widthOf(x)],
      operands: [x, owners, owners.size, widthOf(x)],
    }),
  }),
};

type Name = keyof typeof KERNELS;
export type Given<Of extends Name> = Parameters<(typeof KERNELS)[Of]["fused"]>[0];

/** `variables` are those of its tensors by which it can be differentiated. */
export function runKernel<Of extends Name>(
  tf: TensorFlow,
  name: Of,
  given: Given<Of>,
  variables: NamedTensorMap = {},
): Tensor {
  return tf.engine().runKernel(name, variables, given as unknown as NamedAttrMap);
}

/** A tensor's numbers, where they lie if that is possible. Valid until the next operation. */
export function viewOf(tf: TensorFlow, tensor: Tensor): Float32Array {
  if (tf.getBackend() !== "wasm") return tensor.dataSync<"float32">();
  return (tf.backend() as BackendWasm).typedArrayFromHeap(tensor) as Float32Array;
}

/** Gives the current backend its version of each, once. */
export function registerKernels(tf: TensorFlow): void {
  const backendName = tf.getBackend();
  if (tf.getKernel("dense", backendName)) return;
  const runFused = backendName === "wasm" && loadAssembly(tf.backend() as BackendWasm);
  if (runFused) shareCopies(tf);
  for (const [kernelName, each] of Object.entries<Kernel<unknown>>(KERNELS)) {
    tf.registerKernel({
      kernelName,
      backendName,
      kernelFunc: ({ attrs }) =>
        runFused
          ? runFused(kernelName, each.fused(attrs))
          : tf.tidy(() => each.standard(tf, attrs)),
    });
  }
}

function loadAssembly(backend: BackendWasm) {
  const { memory } = (backend.wasm as unknown as { asm: { memory: WebAssembly.Memory } }).asm;
  const module = new WebAssembly.Module(readFileSync(installedPath("dist/kernels.wasm")));
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  return (name: string, { shape, operands }: ReturnType<Kernel<unknown>["fused"]>) => {
    const result = backend.makeOutput(shape, "float32");
    (exports[name] as (...numbers: number[]) => void)(
      ...[result, ...operands].map((each = 0) =>
        typeof each === "number" ? each : backend.getMemoryOffset(each.dataId),
      ),
    );
    return result;
  };
}

/** The backend copies each tensor that is saved for a derivative. None changes, so they can share. */
function shareCopies(tf: TensorFlow): void {
  tf.unregisterKernel("Identity", "wasm");
  tf.registerKernel({
    kernelName: "Identity",
    backendName: "wasm",
    kernelFunc({ inputs, backend }) {
      const { dataId, shape, dtype } = inputs.x as Tensor;
      (backend as BackendWasm).incRef(dataId);
      return { dataId, shape, dtype };
    },
  });
}
