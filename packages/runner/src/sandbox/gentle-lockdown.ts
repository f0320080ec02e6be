// SES turns methods into accessors, so that an assignment can shadow them. V8 then gives up its quick
// ways to loop over, spread and grow every array. The methods are frozen all the same.
// SES takes its copy of `defineProperty` when it loads, so this module must load first.

const { defineProperty } = Object;
const ARRAYS = [
  ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array],
  ...[Float16Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array],
  ...[Array, Object.getPrototypeOf(Int8Array)],
];
const prototypes = new Set(ARRAYS.map(({ prototype }) => prototype));

Object.defineProperty = (target, key, descriptor) =>
  prototypes.has(target) && descriptor.get && "originalValue" in descriptor.get
    ? target
    : defineProperty(target, key, descriptor);

/** Call once SES has loaded, so that agents get the real one. */
export function restoreObject(): void {
  Object.defineProperty = defineProperty;
}
