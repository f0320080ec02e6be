// Two things that SES does would make agents' arrays slow. It takes its copies of these functions
// when it loads, so this module must load first.

const { freeze, defineProperty } = Object;
const TYPED_ARRAYS = [
  ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array],
  ...[Float32Array, Float64Array, BigInt64Array, BigUint64Array, Object.getPrototypeOf(Int8Array)],
];
const prototypesOf = (...kinds: { prototype: unknown }[]) =>
  new Set(kinds.map(({ prototype }) => prototype));
const ofTypedArrays = prototypesOf(Object, ...TYPED_ARRAYS);
const ofArrays = prototypesOf(Array, ...TYPED_ARRAYS);

// Node 20 writes to a typed array 30 times more slowly once `Object.freeze` has been called on any of
// its prototypes. Freezing those one property at a time has the same effect on programs.
Object.freeze = <Value extends object>(value: Value) => {
  if (!ofTypedArrays.has(value)) return freeze(value);
  for (const key of Reflect.ownKeys(value)) {
    const isData = Object.hasOwn(Object.getOwnPropertyDescriptor(value, key) as object, "value");
    defineProperty(value, key, { configurable: false, ...(isData && { writable: false }) });
  }
  return Object.preventExtensions(value);
};

// SES turns methods into accessors, so that an assignment can shadow them. V8 then gives up its quick
// ways to loop over, spread and grow every array. The methods are frozen all the same.
Object.defineProperty = (target, key, descriptor) =>
  ofArrays.has(target) && descriptor.get && "originalValue" in descriptor.get
    ? target
    : defineProperty(target, key, descriptor);

/** Call once SES has loaded, so that agents get the real ones. */
export function restoreObject(): void {
  Object.assign(Object, { freeze, defineProperty });
}
