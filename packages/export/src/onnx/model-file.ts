import { bytesOf } from "@redoubt/sim-core";
import protobuf from "protobufjs";

/** The fields that we use of onnx.proto. */
const SCHEMA = `
  syntax = "proto2";
  message Model {
    optional int64 ir_version = 1;
    optional string producer_name = 2;
    optional string doc_string = 6;
    optional Graph graph = 7;
    repeated OperatorSet opset_import = 8;
    repeated Entry metadata_props = 14;
  }
  message OperatorSet { optional int64 version = 2; }
  message Entry { optional string key = 1; optional string value = 2; }
  message Graph {
    repeated Node node = 1;
    optional string name = 2;
    repeated Tensor initializer = 5;
    repeated ValueInfo input = 11;
    repeated ValueInfo output = 12;
  }
  message Node { repeated string input = 1; repeated string output = 2; optional string op_type = 4; }
  message Tensor {
    repeated int64 dims = 1;
    optional int32 data_type = 2;
    optional string name = 8;
    optional bytes raw_data = 9;
  }
  message ValueInfo { optional string name = 1; optional Type type = 2; optional string doc_string = 3; }
  message Type { optional TensorType tensor_type = 1; }
  message TensorType { optional int32 elem_type = 1; optional Shape shape = 2; }
  message Shape { repeated Dimension dim = 1; }
  message Dimension { optional int64 dim_value = 1; optional string dim_param = 2; }`;

const FLOAT = 1;
// No newer than the operators need, so that the runtimes of the challenge's time can read the file.
const IR_VERSION = 8;
const OPERATOR_SET = 17;

/** An input or an output: any number of rows of that many floats. */
export interface Port {
  name: string;
  width: number;
  meaning: string;
}

export interface OnnxModel {
  name: string;
  description: string;
  metadata: Record<string, string>;
  inputs: Port[];
  outputs: Port[];
  constants: { name: string; shape: readonly number[]; values: Float32Array }[];
  nodes: { operator: string; inputs: string[]; output: string }[];
}

export function encodeOnnx(model: OnnxModel): Uint8Array {
  const graph = {
    name: model.name,
    input: model.inputs.map(valueInfoOf),
    output: model.outputs.map(valueInfoOf),
    initializer: model.constants.map(({ name, shape, values }) => ({
      name,
      dims: shape,
      dataType: FLOAT,
      rawData: bytesOf(values),
    })),
    node: model.nodes.map(({ operator, inputs, output }) => ({
      opType: operator,
      input: inputs,
      output: [output],
    })),
  };
  const message = {
    irVersion: IR_VERSION,
    opsetImport: [{ version: OPERATOR_SET }],
    producerName: "redoubt",
    docString: model.description,
    metadataProps: Object.entries(model.metadata).map(([key, value]) => ({ key, value })),
    graph,
  };
  return protobuf.parse(SCHEMA).root.lookupType("Model").encode(message).finish();
}

function valueInfoOf({ name, width, meaning }: Port) {
  const shape = { dim: [{ dimParam: "rows" }, { dimValue: width }] };
  return { name, docString: meaning, type: { tensorType: { elemType: FLOAT, shape } } };
}
