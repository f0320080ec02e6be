// The safetensors format, for 32-bit floats: a header's length, the header in JSON, and the data.

import {
  bytesOf,
  checkSchema,
  fieldError,
  oneOf,
  parseJson,
  strictObject,
  wholeNumber,
} from "@redoubt/sim-core";
import * as Type from "typebox";

export interface NamedTensor {
  name: string;
  shape: number[];
  values: Float32Array;
}

export interface TensorFile {
  metadata: Record<string, string>;
  tensors: NamedTensor[];
}

const LENGTH_BYTES = 8;

const size = () => wholeNumber(0, 2 ** 31);
const metadataSchema = Type.Object({
  __metadata__: Type.Optional(Type.Record(Type.String(), Type.String())),
});
const tensorsSchema = Type.Record(
  Type.String(),
  strictObject({
    dtype: oneOf(["F32"]),
    shape: Type.Array(size(), { maxItems: 8 }),
    data_offsets: Type.Array(size(), { minItems: 2, maxItems: 2 }),
  }),
  { maxProperties: 100, additionalProperties: false },
);

export function encodeTensors({ metadata, tensors }: TensorFile): Buffer {
  let end = 0;
  const entries = tensors.map(({ name, shape, values }) => {
    const start = end;
    end += values.byteLength;
    return [name, { dtype: "F32", shape, data_offsets: [start, end] }];
  });
  const json = Buffer.from(
    JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }),
  );
  // Spaces after the header align the data.
  const header = Buffer.alloc(LENGTH_BYTES + Math.ceil(json.length / 8) * 8, " ");
  header.writeBigUInt64LE(BigInt(header.length - LENGTH_BYTES));
  json.copy(header, LENGTH_BYTES);
  return Buffer.concat([header, ...tensors.map(({ values }) => bytesOf(values))]);
}

export function decodeTensors(file: Uint8Array, source: string): TensorFile {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.byteLength);
  const dataStart =
    bytes.length < LENGTH_BYTES ? Infinity : LENGTH_BYTES + Number(bytes.readBigUInt64LE());
  if (dataStart > bytes.length) {
    throw fieldError(source, "", "is not a whole safetensors file; copy it again");
  }
  const header = parseJson(bytes.subarray(LENGTH_BYTES, dataStart), source);
  const { __metadata__: metadata = {}, ...entries } = checkSchema(metadataSchema, header, source);
  const data = bytes.subarray(dataStart);
  let unclaimed = data.length;
  const tensors = Object.entries(checkSchema(tensorsSchema, entries, source)).map(
    ([name, { shape, data_offsets }]) => {
      const [start, end] = data_offsets;
      const length = shape.reduce(
        (product, size) => product * size,
        Float32Array.BYTES_PER_ELEMENT,
      );
      unclaimed -= length;
      if (end - start !== length || end > data.length || unclaimed < 0) {
        throw fieldError(source, name, "its data is cut short or misplaced; copy the file again");
      }
      return {
        name,
        shape,
        values: new Float32Array(new Uint8Array(data.subarray(start, end)).buffer),
      };
    },
  );
  return { metadata, tensors };
}
