import { InputError, Random, streamWords } from "@redoubt/sim-core";
import * as fc from "fast-check";
import { initialPerceptron, partsOf } from "../models/perceptron-weights.ts";
import { decodePolicy, encodePolicy } from "./policy-file.ts";
import { encodeTensors } from "./safetensors.ts";

const policyOf = (sizes) => ({
  network: "flat",
  ...initialPerceptron({ sizes }, new Random(streamWords(0, 0, "test", 1))),
});
const policy = policyOf([3, 4, 2]);
const metadata = { redoubt: "1", network: "flat" };

test("a policy comes back as it was saved, with its tensors in any order", async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 2, maxLength: 6 }),
      (sizes) => {
        const policy = policyOf(sizes);
        expect(decodePolicy(encodePolicy(policy), "p")).toEqual(policy);
        const reversed = encodeTensors({ metadata, tensors: partsOf(policy).reverse() });
        expect(decodePolicy(reversed, "p")).toEqual(policy);
      },
    ),
  );
});

const changed = (index, change) =>
  partsOf(policy).map((part, at) => (at === index ? { ...part, ...change } : part));

test.each([
  ["a newer format", { metadata: { ...metadata, redoubt: "4" } }, /newer format 4; upgrade/],
  ["another program's file", { metadata: {} }, /"redoubt" is missing/],
  ["a missing bias", { tensors: partsOf(policy).slice(0, 3) }, /layers.1.bias: is missing/],
  [
    "transposed weights",
    { tensors: changed(2, { shape: [2, 4] }) },
    /layers.1.weight: must have the shape \[4,/,
  ],
  [
    "NaN",
    { tensors: changed(1, { values: Float32Array.of(0, Number.NaN, 0, 0) }) },
    /layers.0.bias: holds NaN/,
  ],
  ["a huge layer", { tensors: partsOf(policyOf([1, 5000, 2])) }, /over the limit/],
])("refuses %s", (_, change, message) => {
  const file = encodeTensors({ metadata, tensors: partsOf(policy), ...change });
  expect(() => decodePolicy(file, "p")).toThrow(message);
});

test("a file that is cut short is refused, and one with any byte changed never crashes the reader", async () => {
  const file = encodePolicy(policy);
  for (let length = 0; length < file.length; length++) {
    expect(() => decodePolicy(file.subarray(0, length), "p")).toThrow(InputError);
  }
  await fc.assert(
    fc.property(fc.nat(file.length - 1), fc.nat(255), (place, byte) => {
      try {
        expect(decodePolicy(Uint8Array.from(file).with(place, byte), "p").sizes).toEqual(
          policy.sizes,
        );
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
  );
});
