import { createRequire } from "node:module";
import util from "node:util";
import { InputError, installedPath, messageOf } from "@redoubt/sim-core";
import { registerKernels, type TensorFlow } from "../kernels/kernels.ts";
import { registerGradients } from "../kernels/layers.ts";

export const BACKENDS = ["native", "wasm"] as const;
export type TensorBackend = (typeof BACKENDS)[number];

/** TensorFlow fails a backend's start if another start begins meanwhile, as when two policies meet. */
let starting: Promise<unknown> = Promise.resolve();

/** Makes a backend this thread's current one. Only WASM gives the same bits on every machine. */
export async function useBackend(backend: TensorBackend): Promise<TensorFlow> {
  const tf = backend === "native" ? requireNative() : requireWasm();
  tf.enableProdMode();
  const started = starting.then(() => tf.setBackend(backend === "native" ? "tensorflow" : "wasm"));
  starting = started.catch(() => {});
  if (!(await started)) {
    throw new Error(`TensorFlow's ${backend} backend did not start`);
  }
  registerKernels(tf);
  registerGradients(tf);
  return tf;
}

/** Call on the main thread before any other loads the native backend: it reads these only once. */
export function configureNativeBackend(): void {
  process.env.TF_CPP_MIN_LOG_LEVEL ??= "2";
  // oneDNN compiles and keeps a kernel for each shape, and our number of rows is new at every call.
  process.env.TF_ENABLE_ONEDNN_OPTS ??= "0";
  // Each core has a thread of ours already.
  process.env.TF_NUM_INTRAOP_THREADS ??= "1";
  process.env.TF_NUM_INTEROP_THREADS ??= "1";
}

function requireWasm(): TensorFlow {
  const load = createRequire(installedPath("package.json"));
  load("@tensorflow/tfjs-backend-wasm");
  return load("@tensorflow/tfjs-core");
}

function requireNative(): TensorFlow {
  // It still calls these, which Node no longer has.
  Object.assign(util, {
    isArray: Array.isArray,
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
  });
  try {
    // Node looks first at what the set-up script built there, and then at what npm installed.
    return createRequire(installedPath(".native/package.json"))("@tensorflow/tfjs-node");
  } catch (error) {
    const [cause] = messageOf(error).split("\n");
    const script = installedPath("scripts/native-backend.js");
    throw new InputError(`the native backend does not load (${cause}); "node ${script}" builds it`);
  }
}
