// Node 20 writes to a typed array 30 times more slowly once `Object.freeze` has been called on any of
// its prototypes. Freezing those one property at a time has the same effect on programs, and none on
// speed. SES takes its copy of `Object.freeze` when it loads, so this module must load first.

const { freeze } = Object;
const TYPED_ARRAYS = [
  ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array],
  ...[Float32Array, Float64Array, BigInt64Array, BigUint64Array, Object.getPrototypeOf(Int8Array)],
];
const prototypes = new Set<unknown>([Object, ...TYPED_ARRAYS].map(({ prototype }) => prototype));

Object.freeze = <Value extends object>(value: Value) => {
  if (!prototypes.has(value)) return freeze(value);
  for (const key of Reflect.ownKeys(value)) {
    const isData = Object.hasOwn(Object.getOwnPropertyDescriptor(value, key) as object, "value");
    Object.defineProperty(value, key, { configurable: false, ...(isData && { writable: false }) });
  }
  return Object.preventExtensions(value);
};

/** Call once SES has loaded, so that agents get the real one. */
export function restoreFreeze(): void {
  Object.freeze = freeze;
}
