import type { AgentBuffers, AgentSpec, ArraySpec, Field, Values } from "./contract.ts";
import { InputError } from "./errors.ts";

const MAX_BUFFER_BYTES = 2 ** 30;

const ARRAYS = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array };

export function lengthOf({ shape }: ArraySpec): number {
  return shape.reduce((product, size) => product * size, 1);
}

/** Lays fields end to end. */
export function packFields(parts: readonly ({ name: string } & Omit<Field, "offset">)[]) {
  const fields: Record<string, Field> = {};
  let offset = 0;
  for (const { name, length, high, low } of parts) {
    fields[name] = low === undefined ? { offset, length, high } : { offset, length, high, low };
    offset += length;
  }
  return { shape: [offset], fields };
}

/** Buffers for `size` episodes. No two agents' arrays share memory. */
export function allocateAgents(agents: readonly AgentSpec[], size: number): AgentBuffers[] {
  const rowBytes = ({ observation, action }: AgentSpec) =>
    lengthOf(observation) * ARRAYS[observation.type].BYTES_PER_ELEMENT + action.mask.length;
  if (size * agents.reduce((sum, agent) => sum + rowBytes(agent), 0) > MAX_BUFFER_BYTES) {
    throw new InputError(
      `${size} episodes of this scenario need over 1 GB of observations; use fewer or smaller ones`,
    );
  }
  return agents.map(({ observation, action }) => ({
    observations: new ARRAYS[observation.type](size * lengthOf(observation)),
    masks: new Uint8Array(size * action.mask.length),
    actions: new Int32Array(size * action.sizes.length),
    messages: new Uint8Array(size),
  }));
}

/** One view for each of the `count` rows of `values`. */
export function rowsOf<Row extends Values | Float64Array>(values: Row, count: number): Row[] {
  const length = values.length / count;
  return Array.from(
    { length: count },
    (_, row) => values.subarray(row * length, (row + 1) * length) as Row,
  );
}

export function bytesOf(values: ArrayBufferView): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}
